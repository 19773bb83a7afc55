"""Give each entrant a key, and hang the roster, the accounts and the bots' names on it."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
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
