"""A pronunciation dictionary for each key."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "dictionaries",
        sa.Column("key_id", sa.Text, sa.ForeignKey("api_keys.id", name="dictionaries_key"), primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("entries", sa.JSON, nullable=False),
    )
