"""The stored format. Every change here needs a migration in `migrations/versions/`."""

from datetime import UTC, datetime

import sqlalchemy as sa


class UtcTime(sa.TypeDecorator[datetime]):
    """A moment that comes back in UTC: SQLite forgets the zone, and PostgreSQL answers in its own."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


metadata = sa.MetaData()

api_keys = sa.Table(
    "api_keys",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("voices", sa.JSON(none_as_null=True)),  # null: every voice
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("revoked_at", UtcTime),
    sa.Column("credits", sa.BigInteger),  # null: unmetered
    sa.Column("plan_monthly", sa.BigInteger, nullable=False, default=0),
    sa.Column("plan_used", sa.BigInteger, nullable=False, default=0),
    sa.Column("plan_month", sa.Integer, nullable=False, default=0),  # the one `plan_used` counts, as 202701
    sa.Column("reserved", sa.BigInteger, nullable=False, default=0),
    sa.Column("reserved_until", sa.Double, nullable=False, default=0),  # its period's end, in Unix time
    sa.Column("reserved_before", sa.BigInteger, nullable=False, server_default="0"),  # in the period before
    sa.UniqueConstraint("digest", name="api_keys_digest"),
)

usage_log = sa.Table(
    "usage_log",
    metadata,
    # SQLite numbers rows only in a column called INTEGER, which has 64 bits there.
    sa.Column("position", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("id", sa.Uuid, nullable=False),
    sa.Column("key_id", sa.Text, sa.ForeignKey("api_keys.id", name="usage_log_key"), nullable=False),
    sa.Column("time", UtcTime, nullable=False),
    sa.Column("request_id", sa.Text, nullable=False),
    sa.Column("voice", sa.Text, nullable=False),
    sa.Column("characters", sa.Integer, nullable=False),
    sa.Column("audio_s", sa.Double, nullable=False),
    sa.Column("from_plan", sa.Integer, nullable=False),
    sa.Column("from_credits", sa.Integer, nullable=False),
    sa.UniqueConstraint("id", name="usage_log_id"),
    sa.Index("usage_log_by_key", "key_id", "position"),
)

dictionaries = sa.Table(
    "dictionaries",
    metadata,
    sa.Column("key_id", sa.Text, sa.ForeignKey("api_keys.id", name="dictionaries_key"), primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False),  # rises with every change
    sa.Column("entries", sa.JSON, nullable=False),  # a list of {"word", and "say" or "phonemes"}
)
