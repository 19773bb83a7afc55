"""Give an entry a digest for its match keys, and the rules that it was checked under.

Both are null in a stored entry, which so keeps its deals.
"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("entry", sa.Column("deal_digest", sa.String))
    op.add_column("entry", sa.Column("checked_rules", sa.String))
