"""Each speech's own intervals. Runs that were made before this have none."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("run_documents", sa.Column("intervals", sa.JSON(), nullable=True))
