"""Blind codings, with their items, coders and labels."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def _required(kind: sa.types.TypeEngine, *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _refers(table: str, column: str, target: str, ondelete: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=name, ondelete=ondelete)


def upgrade() -> None:
    op.create_table(
        "codings",
        *_required(sa.Integer(), "id"),
        *_required(sa.Text(), "name", "task", "source", "language", "instructions"),
        sa.Column("run_id", sa.Integer()),
        sa.Column("lexicon_id", sa.Integer()),
        *_required(sa.JSON(), "tree", "settings", "descriptions", "notes"),
        *_required(sa.Double(), "created_at"),
        _refers("codings", "run_id", "runs", "SET NULL"),
        _refers("codings", "lexicon_id", "lexicons", "SET NULL"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_codings")),
        sa.UniqueConstraint("name", name=op.f("uq_codings_name")),
        sqlite_autoincrement=True,
    )
    for column in ("run_id", "lexicon_id"):
        op.create_index(op.f(f"ix_codings_{column}"), "codings", [column])
    parts = {
        "coding_items": [*_required(sa.Text(), "key", "answer"), *_required(sa.Double(), "weight")],
        "coding_texts": [*_required(sa.Text(), "body"), sa.Column("origin", sa.JSON())],
    }
    for table, columns in parts.items():
        op.create_table(
            table,
            *_required(sa.Integer(), "coding_id"),
            sa.Column("position", sa.Integer(), nullable=False, autoincrement=False),
            *columns,
            _refers(table, "coding_id", "codings", "CASCADE"),
            sa.PrimaryKeyConstraint("coding_id", "position", name=op.f(f"pk_{table}")),
        )
    op.create_table(
        "coders",
        *_required(sa.Integer(), "id", "coding_id"),
        *_required(sa.Text(), "name", "kind"),
        sa.Column("digest", sa.Text()),
        *_required(sa.Double(), "created_at"),
        _refers("coders", "coding_id", "codings", "CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_coders")),
        sa.UniqueConstraint("digest", name=op.f("uq_coders_digest")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_coders_coding_id_name"), "coders", ["coding_id", "name"], unique=True)
    op.create_table(
        "coder_labels",
        *_required(sa.Integer(), "id", "coder_id"),
        *_required(sa.Text(), "key", "label"),
        *_required(sa.Double(), "created_at"),
        _refers("coder_labels", "coder_id", "coders", "CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_coder_labels")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_coder_labels_coder_id_key"), "coder_labels", ["coder_id", "key"], unique=True
    )
