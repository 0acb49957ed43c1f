"""Starting runs, and reading their shares."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from cuelag.errors import InputError
from cuelag.results import GroupResult, Scope
from cuelag.services.corpora.corpora import check_columns
from cuelag.services.jobs.jobs import Job, submit
from cuelag.services.lexicons.shipped import store_if_shipped
from cuelag.services.names import check_free
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.requests import RunRequest, settings_in
from cuelag.services.site import Site
from cuelag.settings import RunSettings
from cuelag.store import Session, lexicons, named, runs
from cuelag.store.tables import CorpusRow, LexiconRow, RunRow
from cuelag.tree import Tree


class RunSummary(BaseModel):
    """A run in a list. It was stored here at `created_at`; `made_at` is null if it is unknown."""

    name: str
    corpus: str
    lexicon: str
    by: list[str]
    converged: bool
    group_count: int
    document_count: int
    created_at: datetime
    made_at: datetime | None


class RunDetail(RunSummary):
    """A run with all that is needed to repeat it. `notes` belong beside its numbers."""

    settings: RunSettings
    tree: Tree
    folded: dict[str, str]
    notes: list[str]
    versions: dict[str, str]

    @property
    def states(self) -> Tree:
        """The tree without its folded ideologies."""
        return self.tree.without(self.folded)


class Proportion(BaseModel):
    """An ideology's share of a group, alone (`own`) or with all below it (`subtree`).

    `lower` and `upper` bound a 95% interval. `cues` and `converged` are the group's.
    """

    group: dict[str, str]
    ideology: str
    scope: Scope
    mean: float | None
    lower: float | None
    upper: float | None
    rhat: float | None
    ess: float | None
    folded_into: str | None
    cues: int
    converged: bool


def start_run(site: Site, request: RunRequest) -> Job:
    """Check what can be checked at once, and queue the job."""

    def prepare(session: Session) -> dict[str, Any]:
        check_free(session, RunRow, request.name, "infer")
        corpus = named.get(session, CorpusRow, request.corpus)
        lexicon = named.get(session, LexiconRow, request.lexicon)
        check_columns(corpus, *(column or "?" for column in request.by))
        if (language := lexicons.outline(lexicon).text.language) != corpus.language:
            raise InputError(
                f"The lexicon {lexicon.name!r} is in the language {language!r}, but the corpus "
                f"{corpus.name!r} is in {corpus.language!r}. Its cues could match only by accident."
            )
        settings = settings_in(request, RunSettings)
        return {"corpus_id": corpus.id, "lexicon_id": lexicon.id, "settings": settings}

    store_if_shipped(site, request.lexicon)
    return submit(site, "infer", request.name, prepare)


def _summary(row: RunRow, corpus: str, lexicon: str) -> dict[str, Any]:
    shown = {
        key: getattr(row, key) for key in ("name", "converged", "group_count", "document_count")
    }
    made = {"by": row.settings["by"], "created_at": moment(row.created_at)}
    made["made_at"] = row.made_at and moment(row.made_at)
    return shown | made | {"corpus": corpus, "lexicon": lexicon}


def list_runs(
    site: Site, window: Window = EVERYTHING, paper_runs_of: str = ""
) -> Listing[RunSummary]:
    """The runs, newest first: all, or those that used a lexicon with `paper` emissions."""
    with site.database.reading() as session:
        found = runs.newest(session, window, paper_runs_of)
    return found.map(lambda row: RunSummary(**_summary(*row)))


def get_run(site: Site, name: str) -> RunDetail:
    """A run, without its groups."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, name)
        run = runs.outline(session, row)
        return RunDetail(
            **_summary(row, *runs.names_of_inputs(session, row)),
            settings=run.settings,
            tree=run.tree,
            folded=dict(run.folded),
            notes=row.notes,
            versions=row.versions,
        )


def list_groups(site: Site, name: str, window: Window = EVERYTHING) -> Listing[GroupResult]:
    """A run's groups, without their draws."""
    with site.database.reading() as session:
        return runs.list_groups(session, named.get(session, RunRow, name), window)


def group_keys(site: Site, name: str, window: Window = EVERYTHING) -> Listing[dict[str, str]]:
    """Only the keys of a run's groups."""
    with site.database.reading() as session:
        return runs.group_keys(session, named.get(session, RunRow, name), window)


def proportions(site: Site, name: str, window: Window = EVERYTHING) -> Listing[Proportion]:
    """Two rows for each ideology of each group. The window counts groups."""
    groups = list_groups(site, name, window)
    items = [
        Proportion(group=dict(g.key), cues=g.cue_count, converged=g.converged, **vars(share))
        for g in groups.items
        for share in g.shares
    ]
    return Listing(items, groups.next_offset)


def delete_run(site: Site, name: str) -> None:
    """Delete a run and its draws."""
    with site.database.writing() as session:
        named.remove(session, named.get(session, RunRow, name))
