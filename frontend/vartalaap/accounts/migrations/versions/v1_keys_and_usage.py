"""Keys with their balances, and the usage log."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("voices", sa.JSON),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
        sa.Column("credits", sa.BigInteger),
        sa.Column("plan_monthly", sa.BigInteger, nullable=False),
        sa.Column("plan_used", sa.BigInteger, nullable=False),
        sa.Column("plan_month", sa.Integer, nullable=False),
        sa.Column("reserved", sa.BigInteger, nullable=False),
        sa.Column("reserved_until", sa.Double, nullable=False),
        sa.UniqueConstraint("digest", name="api_keys_digest"),
    )
    op.create_table(
        "usage_log",
        sa.Column("position", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("key_id", sa.Text, sa.ForeignKey("api_keys.id", name="usage_log_key"), nullable=False),
        sa.Column("time", sa.DateTime(timezone=True), nullable=False),
        sa.Column("request_id", sa.Text, nullable=False),
        sa.Column("voice", sa.Text, nullable=False),
        sa.Column("characters", sa.Integer, nullable=False),
        sa.Column("audio_s", sa.Double, nullable=False),
        sa.Column("from_plan", sa.Integer, nullable=False),
        sa.Column("from_credits", sa.Integer, nullable=False),
        sa.UniqueConstraint("id", name="usage_log_id"),
    )
    op.create_index("usage_log_by_key", "usage_log", ["key_id", "position"])
