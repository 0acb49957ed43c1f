"""A large run's batches are jobs of their own. A run that was under way starts again."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.drop_table("job_bundles")
    op.drop_table("job_inputs")
    op.drop_column("jobs", "is_long")
    op.add_column("jobs", sa.Column("parent_id", sa.Integer(), nullable=True))
    op.add_column("jobs", sa.Column("weight", sa.Double(), nullable=True))
    op.create_index(op.f("ix_jobs_parent_id_state"), "jobs", ["parent_id", "state"])
