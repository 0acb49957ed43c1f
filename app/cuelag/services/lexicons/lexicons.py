"""Stored lexicons: looking at them, and taking them in and out."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any, Literal

from pydantic import BaseModel

from cuelag.documents import Document
from cuelag.errors import InputError
from cuelag.exports.cards import is_within_source
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.report import Point, ReportCard
from cuelag.lexicon.searching import cue_search
from cuelag.lexicon.seeds import Seeds
from cuelag.lexicon.terms import typed_terms
from cuelag.readers import Source
from cuelag.services.lexicons.shipped import SHIPPED, store_if_shipped
from cuelag.services.names import check_free
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.requests import choose_tree
from cuelag.services.site import Site
from cuelag.services.uses import Uses, check_unused, uses_of
from cuelag.settings import LearnSettings, TextSettings
from cuelag.store import lexicons, named
from cuelag.store.database import within
from cuelag.store.tables import CueRow, LexiconRow
from cuelag.tree import Tree

CueOrder = Literal["salience", "weight", "frequency", "phrase"]


class LexiconSummary(BaseModel):
    """A lexicon in a list."""

    name: str
    language: str
    cue_count: int
    provenance: str
    created_at: datetime


class LexiconDetail(LexiconSummary):
    """A lexicon with its report card. `comparison` is the paper's Figure 2, once it is computed.

    `cue_counts` are the lengths of each ideology's list of cues. `within_source` is true if the
    card compares only texts of one source, as those of version 0.1 did not.
    """

    parent: str | None
    tree: Tree
    folded: dict[str, str]
    learned_with: LearnSettings | None
    report: ReportCard | None
    comparison: list[Point] | None
    seeds: Seeds | None
    cue_counts: dict[str, int]
    from_labels: bool
    within_source: bool


class CueEntry(BaseModel):
    """A cue. `weights` are its effects, each of which counts from the parent's.

    `ideology` is where it is likeliest, and `weight` is the sum of the effects down to there.
    A `seed` is one that the lexicon was grown from.
    """

    term: str
    phrase: str
    ideology: str
    weight: float
    frequency: float
    weights: dict[str, float]
    seed: bool = False


class Similarity(BaseModel):
    """The cosine of each pair of ideologies' SAGE vectors."""

    ideologies: list[str]
    cosines: list[list[float]]


class FoundCue(BaseModel):
    """A cue in a text. `lag` counts the words before it; `start` and `end` are characters."""

    term: str
    lag: int
    start: int
    end: int
    ideology: str


class FoundCues(BaseModel):
    """A text as cues and lags."""

    items: list[FoundCue]
    final_lag: int


def _summary(row: LexiconRow) -> dict[str, Any]:
    shown = {name: getattr(row, name) for name in ("name", "cue_count", "provenance")}
    return shown | {
        "language": lexicons.outline(row).text.language,
        "created_at": moment(row.created_at),
    }


def list_lexicons(site: Site, window: Window = EVERYTHING) -> Listing[LexiconSummary]:
    """The lexicons, newest first."""
    with site.database.reading() as session:
        found = named.newest(session, LexiconRow, window)
    return found.map(lambda row: LexiconSummary(**_summary(row)))


def lexicon_names(site: Site, window: Window = EVERYTHING) -> list[str]:
    """The names that can be used, with the shipped lexicon's whether or not it is stored yet."""
    stored = [lexicon.name for lexicon in list_lexicons(site, window).items]
    return list(dict.fromkeys([*stored, SHIPPED]))


def get_lexicon(site: Site, name: str) -> LexiconDetail:
    """A lexicon, without its cues."""
    counts = _cue_counts(site, _id_of(site, name))
    with site.database.reading() as session:
        row = named.get(session, LexiconRow, name)
        outline = lexicons.outline(row)
        return LexiconDetail(
            **_summary(row),
            parent=lexicons.parent_name(session, row),
            tree=outline.tree,
            folded=dict(outline.folded),
            learned_with=outline.learned_with,
            report=outline.report,
            seeds=outline.seeds,
            cue_counts=counts,
            from_labels=not outline.additive,
            within_source=is_within_source(outline.calibration),
            comparison=lexicons.comparison(session, row),
        )


@lru_cache(maxsize=4)
def whole_lexicon(site: Site, lexicon_id: int) -> Lexicon:
    """A lexicon with its cues. It is cached, since it never changes and its id is never reused."""
    with site.database.reading() as session:
        return lexicons.load(session, session.get_one(LexiconRow, lexicon_id))


def load_lexicon(site: Site, name: str) -> Lexicon:
    """The whole lexicon of that name."""
    return whole_lexicon(site, _id_of(site, name))


def _id_of(site: Site, name: str) -> int:
    store_if_shipped(site, name)
    with site.database.reading() as session:
        return named.get(session, LexiconRow, name).id


@lru_cache(maxsize=64)
def _cue_counts(site: Site, lexicon_id: int) -> dict[str, int]:
    with site.database.reading() as session:
        return lexicons.cue_counts(session, session.get_one(LexiconRow, lexicon_id))


def entries(row: LexiconRow) -> Callable[[CueRow], CueEntry]:
    """A function that shows the stored cues of this lexicon, with its seeds marked."""
    outline = lexicons.outline(row)
    written = chain.from_iterable(outline.seeds.phrases.values() if outline.seeds else ())
    seeds = set(typed_terms(written, outline.text)) if outline.seeds else set()
    return lambda cue: CueEntry.model_validate(cue, from_attributes=True).model_copy(
        update={"seed": cue.term in seeds}
    )


def phrases_of(site: Site, name: str, terms: Sequence[str]) -> dict[str, str]:
    """The phrase of each of these terms that is a cue."""
    phrases = {cue.term: cue.phrase for cue in load_lexicon(site, name).cues} if terms else {}
    return {term: phrases[term] for term in terms if term in phrases}


def list_cues(
    site: Site,
    name: str,
    search: str = "",
    ideology: str = "",
    order: CueOrder = "salience",
    window: Window = EVERYTHING,
) -> Listing[CueEntry]:
    """A lexicon's cues. Salience puts first those that are both strong and common.

    A branch's list takes in the cues of the ideologies below it that favour the branch too.
    """
    store_if_shipped(site, name)
    words = search.replace("\0", "").strip()
    wanted = cue_search(words, load_lexicon(site, name)) if words else None
    with site.database.reading() as session:
        row = named.get(session, LexiconRow, name)
        if ideology:
            tree = lexicons.outline(row).tree
            ideology = tree.names[tree.index(ideology)]
        found = lexicons.list_cues(session, row, wanted, ideology, order, window)
    return found.map(entries(row))


def similarity(site: Site, name: str) -> Similarity:
    """How alike the ideologies' vectors are."""
    lexicon = load_lexicon(site, name)
    order = [node - 1 for node in lexicon.tree.order[1:]]
    cosines = lexicon.similarity()[order][:, order].round(4).tolist()
    return Similarity(ideologies=[lexicon.tree.names[at + 1] for at in order], cosines=cosines)


def save_lexicon(
    site: Site, name: str, lexicon: Lexicon, references: Sequence[int] = (), **columns: Any
) -> LexiconDetail:
    """Store a lexicon, in one transaction."""
    with site.database.writing() as session:
        check_free(session, LexiconRow, name, "learn")
        lexicons.stage(within(session), lexicon, references, name=name, **columns)
    return get_lexicon(site, name)


def import_lexicon(
    site: Site, name: str, source: Source, tree: str | None = None, language: str | None = None
) -> LexiconDetail:
    """Read a lexicon from a file. Its provenance reports conflicts, and what was left out."""
    from cuelag.lexicon.formats import read_lexicon

    text = TextSettings(language) if language else None
    lexicon, notes = read_lexicon(source, choose_tree(tree) if tree else None, text)
    provenance = " ".join([f"Imported from {source.name.replace(chr(0), '')}.", *notes])
    return save_lexicon(site, name, lexicon, provenance=provenance)


def export_lexicon(site: Site, name: str) -> Iterator[str]:
    """A lexicon as CSV that can be imported again with nothing lost."""
    from cuelag.lexicon.formats import write_lexicon

    return write_lexicon(load_lexicon(site, name))


def delete_lexicon(site: Site, name: str) -> None:
    """Delete a lexicon that no run uses."""
    with site.database.writing() as session:
        check_unused(session, row := named.get(session, LexiconRow, name))
        named.remove(session, row)


def uses_of_lexicon(site: Site, name: str) -> Uses:
    """What keeps a lexicon from being deleted."""
    store_if_shipped(site, name)
    with site.database.reading() as session:
        return uses_of(session, named.get(session, LexiconRow, name))


def only_one(texts: Sequence[Document]) -> Document:
    """The document of a file that must hold just one."""
    if len(texts) != 1:
        raise InputError(f"That holds {len(texts):,} documents. Give one text at a time.")
    return texts[0]


def cues_in(site: Site, name: str, texts: Sequence[Document]) -> FoundCues:
    """One document as the cues and lags of a lexicon."""
    from cuelag.inference.infer import find_cues

    lexicon = load_lexicon(site, name)
    (found,) = find_cues([only_one(texts)], lexicon)
    rows = zip(*(a.tolist() for a in (found.cue, found.lag, found.start, found.end)), strict=True)
    items = [
        FoundCue(term=cue.term, lag=lag, start=start, end=end, ideology=cue.ideology)
        for index, lag, start, end in rows
        for cue in [lexicon.cues[index]]
    ]
    return FoundCues(items=items, final_lag=found.final_lag)
