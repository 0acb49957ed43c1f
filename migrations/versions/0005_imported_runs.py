"""What a run keeps of its archive: when it was made, and which groups share a speaker."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

# A run from an archive has no job, and shares its name with its corpus and its lexicon.
_TIMES_OF_OWN_RUNS = """UPDATE runs SET made_at = created_at
WHERE EXISTS (SELECT 1 FROM jobs WHERE kind = 'infer' AND state = 'succeeded'
        AND target = runs.name AND finished_at >= runs.created_at)
    OR NOT EXISTS (SELECT 1 FROM corpora WHERE id = runs.corpus_id AND name = runs.name)
    OR NOT EXISTS (SELECT 1 FROM lexicons WHERE id = runs.lexicon_id AND name = runs.name)"""


def upgrade() -> None:
    op.add_column("runs", sa.Column("made_at", sa.Double()))
    op.add_column("runs", sa.Column("speakers", sa.JSON()))
    op.execute(_TIMES_OF_OWN_RUNS)
