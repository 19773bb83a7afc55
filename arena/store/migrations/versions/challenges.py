"""Keep entrants' challenges, and the sign-ups that were rejected."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "challenge",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False, index=True),
        sa.Column("bot", sa.String, nullable=False),
        sa.Column("opponent", sa.String, nullable=False),
        sa.Column("received", sa.Float, nullable=False),
        sa.Column("status", sa.String, nullable=False, index=True),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("reason", sa.String),
        sa.Column("result", sa.JSON),
    )
    op.create_table(
        "rejection",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("password_hash", sa.String),
        sa.Column("sessions", sa.JSON, nullable=False),
    )
