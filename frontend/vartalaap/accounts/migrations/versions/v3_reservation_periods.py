"""Reservations are counted by period, so that a dead process's lapse while the key is in use."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("api_keys", sa.Column("reserved_before", sa.BigInteger, nullable=False, server_default="0"))
    op.execute("UPDATE api_keys SET reserved = 0, reserved_until = 0")
