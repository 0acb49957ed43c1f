"""The checks that were made of a run."""

from typing import Any

from sqlalchemy.orm import Mapped

from cuelag.store.tables.base import LASTING_IDS, Base, Created, Key, part_of


class CheckRow(Base):
    """A validation or a test of robustness. A later answer to its `question` replaces it."""

    __tablename__ = "checks"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    run_id: Mapped[int] = part_of("runs.id", index=True)
    kind: Mapped[str]
    question: Mapped[str]
    content: Mapped[dict[str, Any]]
    created_at: Mapped[Created]
