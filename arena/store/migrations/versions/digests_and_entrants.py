"""Give entries their deal digests, index the matches by bot and by id, and give each entrant a key."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    # Both are null in a stored entry, so it keeps its deals.
    op.add_column("entry", sa.Column("deal_digest", sa.String))
    op.add_column("entry", sa.Column("checked_rules", sa.String))
    _index_matches()
    _give_entrants_keys()


def _index_matches() -> None:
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


def _give_entrants_keys() -> None:
    op.rename_table("entrant", "old_roster")
    op.create_table(
        "entrant",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("is_disqualified", sa.Boolean, nullable=False),
    )
    op.create_table(
        "bot_name",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True),
        _entrant_key(),
    )
    op.create_table(
        "person",
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("email", sa.String, nullable=False),
        sa.Column("known_from", sa.String, nullable=False),
        _entrant_key(),
    )
    # Until now, whatever had one name was one entrant's.
    op.execute(
        """CREATE TEMPORARY TABLE named AS SELECT row_number() OVER (ORDER BY name) AS key, name FROM (
            SELECT bot AS name FROM old_roster UNION SELECT name FROM account
            UNION SELECT name FROM disqualified UNION SELECT name FROM submission WHERE name != ''
            UNION SELECT name FROM entry WHERE kind != 'reference')"""
    )
    op.execute("INSERT INTO entrant SELECT key, name IN disqualified FROM named")
    op.execute("INSERT INTO bot_name SELECT key, name, key FROM named")
    op.execute(
        """INSERT INTO person SELECT place, id, old_roster.name, email, 'roster', key
        FROM old_roster JOIN named ON named.name = bot"""
    )
    # Credentials refer to this table, so it cannot be copied, which is how Alembic adds a foreign key.
    op.execute("ALTER TABLE account ADD COLUMN entrant INTEGER REFERENCES entrant (key)")
    op.execute("UPDATE account SET entrant = (SELECT key FROM named WHERE named.name = account.name)")
    for table in ("old_roster", "disqualified", "named"):
        op.drop_table(table)


def _entrant_key() -> sa.Column[int]:
    return sa.Column("entrant", sa.Integer, sa.ForeignKey("entrant.key"), nullable=False, index=True)
