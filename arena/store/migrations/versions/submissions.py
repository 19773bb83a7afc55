"""Keep each submission, with its source and the reason for a refusal."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "submission",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("source", sa.String, nullable=False),
        sa.Column("at", sa.String, nullable=False),
        sa.Column("version", sa.Integer),
        sa.Column("reason", sa.String),
        sa.Column("details", sa.String, nullable=False),
        sa.Column("commit", sa.String),
        sa.Column("fingerprint", sa.String),
    )
