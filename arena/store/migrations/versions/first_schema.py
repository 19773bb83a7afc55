"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "league",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("secret", sa.String, nullable=False),
        sa.Column("seeded", sa.Boolean, nullable=False),
        sa.Column("revealed", sa.Boolean, nullable=False),
        sa.Column("rules", sa.JSON),
        sa.Column("clock", sa.JSON),
        sa.Column("boards", sa.Integer, nullable=False),
        sa.Column("rated_games", sa.String, nullable=False),
    )
    op.create_table(
        "entry",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("source_digest", sa.String, nullable=False),
        sa.Column("location", sa.String, nullable=False),
        sa.Column("transport", sa.String, nullable=False),
        sa.Column("retired", sa.Boolean, nullable=False),
        sa.UniqueConstraint("name", "version", name="one_of_each_version"),
    )
    op.create_table(
        "event",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("games_before", sa.Integer, nullable=False),
    )
    op.create_table(
        "match",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("line_up", sa.String, nullable=False, unique=True),
        sa.Column("boards", sa.Integer, nullable=False),
        sa.Column("hands", sa.Integer, nullable=False),
        sa.Column("totals", sa.JSON, nullable=False),
        sa.Column("hashes", sa.JSON),
    )
    op.create_table(
        "game",
        sa.Column("match_id", sa.Integer, sa.ForeignKey("match.id"), primary_key=True),
        sa.Column("board", sa.Integer, primary_key=True),
        sa.Column("leg", sa.Integer, primary_key=True),
        sa.Column("ending", sa.String, nullable=False),
        sa.Column("winner", sa.Integer),
        sa.Column("fault_seat", sa.Integer),
        sa.Column("fault_kind", sa.String),
        sa.Column("hash", sa.LargeBinary, nullable=False),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
    op.create_index("game_results", "game", ["board", "match_id", "leg", "winner", "fault_seat"])
    op.create_table(
        "fault",
        sa.Column("match_id", sa.Integer, primary_key=True),
        sa.Column("board", sa.Integer, primary_key=True),
        sa.Column("leg", sa.Integer, primary_key=True),
        sa.Column("bot", sa.String, nullable=False, index=True),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("output", sa.String, nullable=False),
        sa.ForeignKeyConstraint(["match_id", "board", "leg"], ["game.match_id", "game.board", "game.leg"]),
    )
    op.create_table(
        "move_time",
        sa.Column("bot", sa.String, primary_key=True),
        sa.Column("turns", sa.Integer, nullable=False),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("slowest", sa.Float, nullable=False),
    )
    op.create_table(
        "rating",
        sa.Column("bot", sa.String, primary_key=True),
        sa.Column("mu", sa.Float, nullable=False),
        sa.Column("sigma", sa.Float, nullable=False),
    )
