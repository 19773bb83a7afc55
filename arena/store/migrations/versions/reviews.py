"""Keep the reviews that entrants and people ask a server for."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "review",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("asker", sa.String, nullable=False, index=True),
        sa.Column("is_persons", sa.Boolean, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("seats", sa.JSON),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("received", sa.Float, nullable=False),
        sa.Column("status", sa.String, nullable=False, index=True),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("reason", sa.String),
        sa.Column("games", sa.LargeBinary, nullable=False),
        sa.Column("document", sa.LargeBinary),
        sa.Column("script", sa.LargeBinary),
    )
