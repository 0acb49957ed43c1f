"""A run's issues, and what is needed to read a lexicon's own references with held-out weights."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("runs", sa.Column("issues", sa.JSON()))
    op.add_column("lexicons", sa.Column("held_out", sa.JSON()))
    op.add_column("run_documents", sa.Column("folds", sa.LargeBinary()))
