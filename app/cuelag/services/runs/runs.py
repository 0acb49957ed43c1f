"""Starting runs, and reading their shares."""

from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from cuelag.analysis.contrasts import Time
from cuelag.analysis.readings import Reading, has_background
from cuelag.errors import InputError
from cuelag.exports.tables import check_positions
from cuelag.readers import Source
from cuelag.results import CAUTION, GroupedRun, GroupResult, Scope
from cuelag.services.corpora.corpora import check_columns
from cuelag.services.corpora.subsets import check_conditions
from cuelag.services.jobs.jobs import Job, submit
from cuelag.services.lexicons.issues import issues_in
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
    """A run with all that is needed to repeat it. `notes` belong beside its numbers.

    `seeded` lists the ideologies that were grown from seeds. Positions are `scaled` if the
    lexicon's references set them at −1 and +1. `issues` are those that its passages are labelled
    with, if any.
    """

    settings: RunSettings
    tree: Tree
    folded: dict[str, str]
    notes: list[str]
    versions: dict[str, str]
    seeded: list[str]
    scaled: bool
    issues: list[str]

    @cached_property
    def states(self) -> Tree:
        """The tree without its folded ideologies."""
        return self.tree.without(self.folded)

    @property
    def cautions(self) -> list[str]:
        """The notes on how the texts stand to the lexicon's references."""
        return [note for note in self.notes if note.startswith(CAUTION)]

    @property
    def has_fine(self) -> bool:
        """Whether any state lies below a branch."""
        return max(self.states.parents) > 0

    @property
    def has_background(self) -> bool:
        """Whether any time can signal no ideology."""
        return has_background(self.settings)

    @property
    def has_remaining(self) -> bool:
        """Whether shares of the time outside the background say anything new."""
        return self.has_background and bool(self.states.poles)

    def time_shown(self, asked: Time) -> Time:
        """The time that a page shows shares of."""
        return asked if self.has_remaining else "all"


class Proportion(BaseModel):
    """An ideology's share of a group, alone (`own`) or with all below it (`subtree`).

    `lower` and `upper` bound a 95% interval. `cues`, `converged` and `cannot_tell`, which means
    too little signal for a side, are the group's.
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
    cannot_tell: bool


class GroupPosition(BaseModel):
    """A group's place between the poles, with its 95% interval. It is null with no estimate.

    `cannot_tell` means that the group has too little signal for it to mean anything.
    `cautions` say if its text was among the lexicon's references, or lies far from them.
    """

    group: dict[str, str]
    mean: float | None = None
    lower: float | None = None
    upper: float | None = None
    cannot_tell: bool
    cautions: list[str]


def start_run(site: Site, request: RunRequest, issues: Source | None = None) -> Job:
    """Check what can be checked at once, and queue the job. `issues` replace the request's."""
    with site.database.reading() as session:
        spoken = named.get(session, CorpusRow, request.corpus).language
    found = to_jsonable_python(issues_in(site, issues or request.issues, spoken))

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
        uses = {"corpus_id": corpus.id, "lexicon_id": lexicon.id}
        return uses | {"settings": settings, "issues": found}

    check_conditions(site, request.corpus, request.where)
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
        used = session.get_one(LexiconRow, row.lexicon_id)  # While it is held, it is read once.
        run, lexicon = runs.outline(session, row), lexicons.outline(used)
        poles = lexicon.calibration and lexicon.calibration.poles
        grown = lexicon.seeds.phrases if lexicon.seeds else {}
        return RunDetail(
            **_summary(row, *runs.names_of_inputs(session, row)),
            settings=run.settings,
            tree=run.tree,
            folded=dict(run.folded),
            notes=row.notes,
            versions=row.versions,
            seeded=[state for state in run.states.names if state in grown],
            scaled=bool(poles) and has_background(run.settings),
            issues=list(run.issues.terms) if run.issues else [],
        )


def list_groups(site: Site, name: str, window: Window = EVERYTHING) -> Listing[GroupResult]:
    """A run's groups. Only a run's sole group comes with its draws."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, name)
        return runs.list_groups(session, row, window, draws=row.group_count == 1)


def group_keys(site: Site, name: str, window: Window = EVERYTHING) -> Listing[dict[str, str]]:
    """Only the keys of a run's groups."""
    with site.database.reading() as session:
        return runs.group_keys(session, named.get(session, RunRow, name), window)


def proportions(
    site: Site, name: str, window: Window = EVERYTHING, time: Time = "all"
) -> Listing[Proportion]:
    """Two rows for each ideology of each group. The window counts groups."""
    states, groups, items = get_run(site, name).states, list_groups(site, name, window), []
    for group in groups.items:
        reading = Reading.of_group(group, states)
        about = {"group": group.key, "cues": group.cue_count, "converged": group.converged}
        about["cannot_tell"] = reading.cannot_tell
        items += [Proportion.model_validate(about | vars(s)) for s in reading.of_time(time)]
    return Listing(items, groups.next_offset)


def positions(site: Site, name: str, window: Window = EVERYTHING) -> Listing[GroupPosition]:
    """Each group's position. A run that has none is refused."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, name)
        outline, groups = runs.outline(session, row), runs.list_groups(session, row, window)
    check_positions(GroupedRun(**outline.parts(), groups=tuple(groups.items)))
    return groups.map(
        lambda group: GroupPosition(
            group=dict(group.key),
            cannot_tell=Reading.of_group(group, outline.states).cannot_tell,
            cautions=list(group.cautions.values()),
            **(vars(group.position) if group.position else {}),
        )
    )


def delete_run(site: Site, name: str) -> None:
    """Delete a run and its draws."""
    with site.database.writing() as session:
        named.remove(session, named.get(session, RunRow, name))
