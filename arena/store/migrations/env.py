"""Alembic's entry point. The arena passes in its own connection and transaction."""

from alembic import context
from sqlmodel import SQLModel

import arena.store.tables  # noqa: F401 (fills the metadata)

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=SQLModel.metadata,
    # SQLite cannot alter most things in place.
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
