"""Give people teams and accounts of their own, and give entrants extensions."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("entrant", sa.Column("extension", sa.String))
    op.add_column("person", sa.Column("team", sa.String, nullable=False, server_default=""))
    op.add_column("person", sa.Column("earlier_bots", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("account", sa.Column("person", sa.String))
    op.execute("UPDATE account SET person = (SELECT id FROM person WHERE person.entrant = account.entrant)")
