"""Voided games, and the organiser's reason for each void."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("event", sa.Column("reason", sa.String))
    op.create_table(
        "voided_game",
        sa.Column("match_id", sa.Integer, sa.ForeignKey("match.id"), primary_key=True),
        sa.Column("board", sa.Integer, primary_key=True),
        sa.Column("leg", sa.Integer, primary_key=True),
        sa.Column("event_id", sa.Integer, sa.ForeignKey("event.id"), nullable=False),
        sa.Column("replayed", sa.Boolean, nullable=False),
        sa.Column("ending", sa.String, nullable=False),
        sa.Column("winner", sa.Integer, nullable=False),
        sa.Column("fault_seat", sa.Integer, nullable=False),
        sa.Column("fault_kind", sa.String, nullable=False),
        sa.Column("hash", sa.LargeBinary, nullable=False),
        sa.Column("record", sa.LargeBinary, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
    )
