"""Named rounds, the roster and disqualification."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "round",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True),
        sa.Column("bots", sa.JSON, nullable=False),
        sa.Column("closing", sa.JSON),
    )
    op.create_table(
        "round_match",
        sa.Column("round_id", sa.Integer, sa.ForeignKey("round.id"), primary_key=True),
        sa.Column("line_up", sa.String, primary_key=True),
        sa.Column("totals", sa.JSON, nullable=False),
        sa.Column("hashes", sa.JSON, nullable=False),
    )
    op.create_table(
        "round_game",
        sa.Column("round_id", sa.Integer, sa.ForeignKey("round.id"), primary_key=True),
        sa.Column("line_up", sa.String, primary_key=True),
        sa.Column("board", sa.Integer, primary_key=True),
        sa.Column("leg", sa.Integer, primary_key=True),
        sa.Column("ending", sa.String, nullable=False),
        sa.Column("winner", sa.Integer),
        sa.Column("fault_seat", sa.Integer),
        sa.Column("fault_kind", sa.String),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "entrant",
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("email", sa.String, nullable=False),
        sa.Column("bot", sa.String, nullable=False, unique=True),
    )
    op.create_table("disqualified", sa.Column("name", sa.String, primary_key=True))
