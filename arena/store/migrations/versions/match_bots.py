"""Index the matches by their bots, and by the id that their games' ids begin with."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("match", sa.Column("public_id", sa.String, nullable=False, server_default=""))
    op.create_index("ix_match_public_id", "match", ["public_id"])
    op.create_table(
        "match_bot",
        sa.Column("bot", sa.String, primary_key=True),
        sa.Column("line_up", sa.String, sa.ForeignKey("match.line_up"), primary_key=True),
    )
    run = op.get_bind().exec_driver_sql
    for (line_up,) in run('SELECT line_up FROM "match"').all():
        public_id = hashlib.sha256(line_up.encode()).hexdigest()[:12]
        run('UPDATE "match" SET public_id = ? WHERE line_up = ?', (public_id, line_up))
        for bot in set(line_up.replace(" vs ", "+").split("+")):
            run("INSERT INTO match_bot VALUES (?, ?)", (bot, line_up))
