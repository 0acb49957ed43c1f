"""Accounts, share links, and the tasks and checkpoints of runs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _required(**kinds: type[sa.types.TypeEngine]) -> list[sa.Column]:
    return [sa.Column(name, kind(), nullable=False) for name, kind in kinds.items()]


def _part_of(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=name, ondelete="CASCADE")


def _index(table: str, *columns: str, unique: bool = False) -> None:
    op.create_index(op.f("_".join(["ix", table, *columns])), table, list(columns), unique=unique)


def upgrade() -> None:
    op.add_column(
        "jobs", sa.Column("is_long", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.create_table(
        "job_inputs",
        *_required(job_id=sa.Integer, key=sa.Text, data=sa.LargeBinary),
        _part_of("job_inputs", "job_id", "jobs"),
        sa.PrimaryKeyConstraint("job_id", "key", name=op.f("pk_job_inputs")),
    )
    op.create_table(
        "job_bundles",
        *_required(
            id=sa.Integer, job_id=sa.Integer, key=sa.Text, release=sa.Text, is_open=sa.Boolean
        ),
        sa.Column("tasks", sa.LargeBinary()),
        sa.Column("outcomes", sa.LargeBinary()),
        _part_of("job_bundles", "job_id", "jobs"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_job_bundles")),
        sqlite_autoincrement=True,
    )
    _index("job_bundles", "job_id", "key", unique=True)
    _index("job_bundles", "is_open", "id")
    if op.get_bind().dialect.name == "postgresql":
        # Draws do not compress, and trying takes longer than writing them.
        for column in ("tasks", "outcomes"):
            op.execute(f"ALTER TABLE job_bundles ALTER COLUMN {column} SET STORAGE EXTERNAL")
    op.create_table(
        "users",
        *_required(
            id=sa.Integer, name=sa.Text, role=sa.Text, password_hash=sa.Text, created_at=sa.Double
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_users")),
        sa.UniqueConstraint("name", name=op.f("uq_users_name")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "credentials",
        *_required(id=sa.Integer, user_id=sa.Integer, digest=sa.Text, label=sa.Text),
        sa.Column("expires_at", sa.Double()),
        *_required(created_at=sa.Double),
        _part_of("credentials", "user_id", "users"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_credentials")),
        sa.UniqueConstraint("digest", name=op.f("uq_credentials_digest")),
        sqlite_autoincrement=True,
    )
    _index("credentials", "user_id")
    op.create_table(
        "login_attempts",
        *_required(id=sa.Integer, name_digest=sa.Text, address=sa.Text, created_at=sa.Double),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_login_attempts")),
    )
    _index("login_attempts", "name_digest")
    _index("login_attempts", "address")
    op.create_table(
        "shares",
        *_required(
            id=sa.Integer, run_id=sa.Integer, digest=sa.Text, label=sa.Text, full_texts=sa.Boolean
        ),
        sa.Column("created_by", sa.Text()),
        *_required(created_at=sa.Double),
        _part_of("shares", "run_id", "runs"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_shares")),
        sa.UniqueConstraint("digest", name=op.f("uq_shares_digest")),
        sqlite_autoincrement=True,
    )
    _index("shares", "run_id")
