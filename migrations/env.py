"""Runs the migrations on the connection that `cuelag.store.migrate` opened."""

from alembic import context

from cuelag.store.tables import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
)
context.run_migrations()
