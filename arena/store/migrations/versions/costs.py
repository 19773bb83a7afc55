"""What each entry costs to run."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "cost",
        sa.Column("bot", sa.String, primary_key=True),
        sa.Column("memory_mb", sa.Float, nullable=False),
        sa.Column("start_seconds", sa.Float, nullable=False),
        sa.Column("hand_seconds", sa.Float),
        sa.Column("request_seconds", sa.Float, nullable=False),
        sa.Column("max_tables", sa.Integer, nullable=False),
    )
