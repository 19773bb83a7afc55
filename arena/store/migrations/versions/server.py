"""Keep the server's accounts, credentials, uploads and switches."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "account",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("is_organiser", sa.Boolean, nullable=False),
        sa.Column("is_approved", sa.Boolean, nullable=False),
        sa.Column("password_hash", sa.String),
    )
    op.create_table(
        "credential",
        sa.Column("hash", sa.String, primary_key=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("account", sa.String, sa.ForeignKey("account.name"), nullable=False),
        sa.Column("expires", sa.Float),
    )
    op.create_table(
        "upload",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("account", sa.String, nullable=False, index=True),
        sa.Column("location", sa.String, nullable=False),
        sa.Column("received", sa.Float, nullable=False),
        sa.Column("is_trusted", sa.Boolean, nullable=False),
        sa.Column("status", sa.String, nullable=False, index=True),
        sa.Column("started", sa.Float),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("bot", sa.String),
        sa.Column("reason", sa.String),
        sa.Column("report", sa.String, nullable=False),
        sa.Column("failure", sa.String),
    )
    op.create_table(
        "server",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("is_paused", sa.Boolean, nullable=False),
        sa.Column("join_code_hash", sa.String),
    )
