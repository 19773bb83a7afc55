"""Keep the author's note on each version, and on each upload until it is entered."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for table in "entry", "upload":
        op.add_column(table, sa.Column("note", sa.String, nullable=False, server_default=""))
