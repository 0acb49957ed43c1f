"""A corpus's history, its rule for epochs, and positions that are never used twice."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# Earlier revisions were not tied to the edits that made them, so each number becomes one edit.
_EARLIER_EDITS = (
    """INSERT INTO edits (corpus_id, summary, document_count, created_at)
    SELECT corpus_id, 'Revision ' || revision || ', from before the history was kept', count(*),
        min(corpora.created_at)
    FROM documents JOIN corpora ON corpora.id = corpus_id
    WHERE revision > 1 GROUP BY corpus_id, revision ORDER BY revision, corpus_id""",
    """UPDATE documents SET
    made_by = (SELECT id FROM edits WHERE edits.corpus_id = documents.corpus_id
        AND summary LIKE 'Revision ' || documents.revision || ',%'),
    retired_by = (SELECT id FROM edits WHERE edits.corpus_id = documents.corpus_id
        AND summary LIKE 'Revision ' || (documents.revision + 1) || ',%'
        AND NOT documents.is_current)
    WHERE revision > 1 OR NOT is_current""",
)


def upgrade() -> None:
    op.create_table(
        "edits",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("document_count", sa.Integer(), nullable=False),
        sa.Column("epoch_rules", sa.JSON()),
        sa.Column("undoes", sa.Integer()),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["corpora.id"], name=op.f("fk_edits_corpus_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_edits")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_edits_corpus_id"), "edits", ["corpus_id"])
    for column in ("made_by", "retired_by"):
        op.add_column("documents", sa.Column(column, sa.Integer()))
        op.create_index(op.f(f"ix_documents_{column}"), "documents", [column])
    op.add_column("corpora", sa.Column("epoch_rule", sa.JSON()))
    op.add_column(
        "corpora", sa.Column("next_position", sa.Integer(), server_default="0", nullable=False)
    )
    op.execute(
        """UPDATE corpora SET next_position =
        (SELECT coalesce(max(position) + 1, 0) FROM documents WHERE corpus_id = corpora.id)"""
    )
    for statement in _EARLIER_EDITS:
        op.execute(statement)
