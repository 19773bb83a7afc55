"""A ladder's waves."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "wave",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("levels", sa.JSON, nullable=False),
        sa.Column("groups", sa.JSON, nullable=False),
        sa.Column("ratings", sa.JSON, nullable=False),
        sa.Column("games_before", sa.Integer, nullable=False),
    )
