"""Mark late submissions, hold their bots, and keep each check's figures."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("submission", sa.Column("late", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("submission", sa.Column("held", sa.JSON))
    op.add_column("submission", sa.Column("check", sa.JSON))
