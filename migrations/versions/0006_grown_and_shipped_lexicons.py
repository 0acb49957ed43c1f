"""What each try at growing a lexicon found, and which lexicons came with cuelag."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

# An archive brings this provenance too, but only the shipped copy has it with a comparison.
_MARK_SHIPPED = """
UPDATE lexicons SET shipped_with = '0.1.0'
WHERE name = 'us-congress'
  AND provenance LIKE 'Learned by cuelag from floor speeches%'
  AND id IN (SELECT lexicon_id FROM comparisons)
"""


def upgrade() -> None:
    op.add_column("lexicons", sa.Column("shipped_with", sa.Text(), nullable=True))
    op.add_column("lexicons", sa.Column("shipped_digest", sa.Text(), nullable=True))
    op.execute(sa.text(_MARK_SHIPPED))
    op.create_table(
        "findings",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("fk_findings_job_id_jobs"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("pk_findings")),
    )
