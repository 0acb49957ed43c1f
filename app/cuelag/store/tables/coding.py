"""Blind codings: what coders are shown, and the labels that they give."""

from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from cuelag.store.tables.base import LASTING_IDS, Base, Created, Key, Position, part_of


class CodingRow(Base):
    """A run's passages or a lexicon's lists of cues, as its `task` says.

    It keeps all that it needs, so it outlives its run or lexicon, whose name was `source`.
    """

    __tablename__ = "codings"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    task: Mapped[str]
    run_id: Mapped[int | None] = mapped_column(
        ForeignKey("runs.id", ondelete="SET NULL"), index=True
    )
    lexicon_id: Mapped[int | None] = mapped_column(
        ForeignKey("lexicons.id", ondelete="SET NULL"), index=True
    )
    source: Mapped[str]
    language: Mapped[str]
    tree: Mapped[dict[str, Any]]
    settings: Mapped[dict[str, Any]]
    instructions: Mapped[str]
    descriptions: Mapped[dict[str, Any]]
    notes: Mapped[list[Any]]
    created_at: Mapped[Created]


class CodingItemRow(Base):
    """A passage or a list, without its words. `key` is the id that coders see."""

    __tablename__ = "coding_items"
    coding_id: Mapped[int] = part_of("codings.id", primary_key=True)
    position: Mapped[Position]
    key: Mapped[str]
    answer: Mapped[str]
    weight: Mapped[float]


class CodingTextRow(Base):
    """An item's words and origin. They stand apart so that they are withheld as documents are."""

    __tablename__ = "coding_texts"
    coding_id: Mapped[int] = part_of("codings.id", primary_key=True)
    position: Mapped[Position]
    body: Mapped[str]
    origin: Mapped[dict[str, Any] | None]


class CoderRow(Base):
    """A person or a model, as `kind` says. `digest` is that of its link's secret, if it has one."""

    __tablename__ = "coders"
    __table_args__ = (Index(None, "coding_id", "name", unique=True), LASTING_IDS)
    id: Mapped[Key]
    coding_id: Mapped[int] = part_of("codings.id")
    name: Mapped[str]
    kind: Mapped[str]
    digest: Mapped[str | None] = mapped_column(unique=True)
    created_at: Mapped[Created]


class LabelRow(Base):
    """A coder's label for the item with this `key`. Ids rise in the order the labels were given."""

    __tablename__ = "coder_labels"
    __table_args__ = (Index(None, "coder_id", "key", unique=True), LASTING_IDS)
    id: Mapped[Key]
    coder_id: Mapped[int] = part_of("coders.id")
    key: Mapped[str]
    label: Mapped[str]
    created_at: Mapped[Created]
