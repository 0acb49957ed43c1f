"""Lexicons."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Response, UploadFile

from cuelag.lexicon.editing import Change, Edit
from cuelag.services.corpora.imports import pasted
from cuelag.services.jobs.jobs import Job
from cuelag.services.lexicons import contexts, editing, learning, lexicons, seeds
from cuelag.services.lexicons.contexts import CueInContext
from cuelag.services.lexicons.lexicons import (
    CueEntry,
    CueOrder,
    FoundCues,
    LexiconDetail,
    LexiconSummary,
    Similarity,
)
from cuelag.services.requests import LearnRequest, parse_json
from cuelag.settings import LearnSettings
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import TheSite, download, small_source

router = APIRouter(prefix="/lexicons", tags=["lexicons"])


@dataclass(frozen=True, kw_only=True)
class NewVersion(Edit):
    """An edit, and the name of the lexicon that it makes. Name cues by phrase or by term."""

    name: str


class Changes(Page[Change]):
    """The cues that differ from those of `against`, with the total of each kind of change."""

    against: str
    totals: dict[str, int]


@router.post("", status_code=202)
def learn_lexicon(site: TheSite, body: LearnRequest) -> Job:
    """Start learning a lexicon from a corpus, by its labels or by seeds."""
    return learning.start_learning(site, body)


@router.post("/{name}/learn", status_code=202)
def learn_from_seeds(
    site: TheSite,
    name: str,
    seeds: UploadFile,
    corpus: Annotated[str, Form()],
    tree: Annotated[str | None, Form()] = None,
    settings: Annotated[str, Form(description="The settings of learning, as JSON.")] = "{}",
) -> Job:
    """Start growing a lexicon from a file of seeds: any file that can be imported as a lexicon."""
    given = asdict(parse_json(LearnSettings, settings))
    request = LearnRequest(name=name, corpus=corpus, tree=tree, **given)
    return learning.start_learning(site, request, small_source(seeds))


@router.get("", response_model=Page[LexiconSummary])
def list_lexicons(site: TheSite, paging: Paging) -> Any:
    """The lexicons, newest first."""
    return paging.page(lexicons.list_lexicons(site, paging.window))


@router.get("/{name}")
def get_lexicon(site: TheSite, name: str) -> LexiconDetail:
    """A lexicon's tree, settings and report card."""
    return lexicons.get_lexicon(site, name)


@router.delete("/{name}", status_code=204)
def delete_lexicon(site: TheSite, name: str) -> None:
    """Delete a lexicon that no run uses."""
    lexicons.delete_lexicon(site, name)


@router.post("/{name}/import", status_code=201)
def import_lexicon(
    site: TheSite,
    name: str,
    file: UploadFile,
    tree: Annotated[str | None, Form()] = None,
    language: Annotated[str | None, Form()] = None,
) -> LexiconDetail:
    """Make a lexicon from a file. Its `provenance` reports any cues that can never match."""
    return lexicons.import_lexicon(site, name, small_source(file), tree, language)


@router.get("/{name}/export")
def export_lexicon(site: TheSite, name: str) -> Response:
    """A lexicon as CSV, which can be imported again with nothing lost."""
    return download(lexicons.export_lexicon(site, name), f"{name}.csv", "text/csv")


@router.get("/{name}/seeds")
def export_seeds(site: TheSite, name: str) -> Response:
    """The seeds and decisions that a lexicon was grown from, as YAML that can be learned from."""
    return download([seeds.export_seeds(site, name)], f"{name}-seeds.yml", "application/yaml")


@router.get("/{name}/cues", response_model=Page[CueEntry])
def list_cues(
    site: TheSite,
    name: str,
    paging: Paging,
    search: str = "",
    ideology: str = "",
    order: CueOrder = "salience",
) -> Any:
    """A lexicon's cues."""
    return paging.page(lexicons.list_cues(site, name, search, ideology, order, paging.window))


@router.post("/{name}/matches")
def find_cues(site: TheSite, name: str, text: Annotated[str, Body(embed=True)]) -> FoundCues:
    """A text as cues and lags."""
    return lexicons.cues_in(site, name, pasted(text))


@router.get("/{name}/similarity")
def get_similarity(site: TheSite, name: str) -> Similarity:
    """How alike the ideologies' SAGE vectors are."""
    return lexicons.similarity(site, name)


@router.post("/{name}/comparison", status_code=202)
def compare_selectors(site: TheSite, name: str) -> Job:
    """Start the cross-validation of the paper's Figure 2. The lexicon then holds the result."""
    return learning.start_comparison(site, name)


@router.get("/{name}/contexts")
def get_contexts(site: TheSite, name: str, term: str, corpus: str = "") -> CueInContext:
    """A cue, by its term, with some of its uses in stored texts."""
    return contexts.cue_in_context(site, name, term, corpus)


@router.post("/{name}/versions", status_code=201)
def edit_lexicon(site: TheSite, name: str, body: NewVersion) -> LexiconDetail:
    """Make a new lexicon by removing, adding or relabelling cues."""
    return editing.edit_lexicon(site, name, body.name, body)


@router.get("/{name}/changes", response_model=Changes)
def list_changes(site: TheSite, name: str, paging: Paging, against: str = "") -> Any:
    """The cues in which a lexicon differs from another: by default, the one it was edited from."""
    against, totals, found = editing.list_changes(site, name, against, paging.window)
    return paging.page(found, against=against, totals=totals)
