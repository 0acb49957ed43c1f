"""The jobs that learn a lexicon, and that compare ways of choosing its cues."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from cuelag.analysis.coding.references import labelling_note
from cuelag.documents import normalise_column
from cuelag.errors import InputError, NotFoundError
from cuelag.issues import Issues
from cuelag.lexicon.formats import SeedFile
from cuelag.lexicon.model import Lexicon
from cuelag.lexicon.seeds import Seeds
from cuelag.progress import portion
from cuelag.readers import Source
from cuelag.services.corpora.corpora import check_columns
from cuelag.services.corpora.subsets import check_conditions, chosen_ids
from cuelag.services.jobs.jobs import Job, Kind, submit
from cuelag.services.jobs.lease import Lease
from cuelag.services.lexicons.issues import issues_in
from cuelag.services.lexicons.learners import KEPT
from cuelag.services.lexicons.seeds import checked_seeds, seeds_in
from cuelag.services.names import check_free, check_name
from cuelag.services.requests import DEFAULT_TREE, LearnRequest, choose_tree, parse, settings_in
from cuelag.services.site import Site
from cuelag.settings import LearnSettings, TextSettings
from cuelag.store import Session, documents, lexicons, named
from cuelag.store.tables import ComparisonRow, CorpusRow, LexiconRow
from cuelag.tree import Tree

if TYPE_CHECKING:
    from cuelag.learning.learn import Learner


@dataclass(frozen=True)
class Plan:
    """The parameters of a job that learns. `tree` is YAML, and `flat` asks for the flat one.

    `origin` says where the seeds are from, and `notes` how their file was read.
    """

    corpus_id: int
    tree: str | None
    settings: LearnSettings
    language: str
    flat: bool = False
    seeds: Seeds | None = None
    origin: str = ""
    notes: tuple[str, ...] = ()
    issues: Issues | None = None
    issues_named: str = ""


def start_learning(
    site: Site,
    request: LearnRequest,
    seeds: Source | SeedFile | None = None,
    kind: Kind = "learn",
    issues: Source | None = None,
) -> Job:
    """Check what can be checked at once, and queue the job. Files replace the request's lists."""
    check_name(request.name)
    with site.database.reading() as session:
        language = named.get(session, CorpusRow, request.corpus).language
    check_conditions(site, request.corpus, request.where)
    found = seeds if isinstance(seeds, SeedFile) else seeds_in(request, seeds, language)
    if request.tree is not None:
        tree = choose_tree(request.tree)
    else:
        tree = found.tree if found else Tree.preset(DEFAULT_TREE)
    settings = parse(LearnSettings, settings_in(request, LearnSettings))
    flat = request.tree is not None and tree is None
    plan = Plan(0, tree.to_yaml() if tree else None, settings, language, flat)
    plan = replace(plan, issues=issues_in(site, issues or request.issues, language))
    plan = replace(plan, issues_named=request.issues if isinstance(request.issues, str) else "")
    if found:
        checked = checked_seeds(found.seeds, tree, TextSettings(language))
        plan = replace(plan, seeds=checked, origin=found.origin, notes=found.notes)

    def prepare(session: Session) -> dict[str, Any]:
        if kind == "learn":
            check_free(session, LexiconRow, request.name, "learn")
        corpus = named.get(session, CorpusRow, request.corpus)
        columns = (request.author_column, request.topic_column, request.source_column)
        # Seeds need no labels, but a column that was asked for by name must be there.
        optional = found and request.label_column in ("", "none", LearnSettings.label_column)
        check_columns(corpus, None if optional else request.label_column or "?", *columns)
        parameters: dict[str, Any] = to_jsonable_python(replace(plan, corpus_id=corpus.id))
        return parameters

    return submit(site, kind, request.name, prepare)


@dataclass(frozen=True)
class Learned:
    """A lexicon, with the learner and the tree that made it, and the ids of the revisions read."""

    lexicon: Lexicon
    learner: "Learner"
    tree: Tree | None
    ids: list[int]
    corpus: str


@contextmanager
def learned(lease: Lease, until: float) -> Iterator[Learned]:
    """Learn from a corpus's current revisions, as far as `until` of the job's progress."""
    from cuelag.learning.learn import Learner  # Only a job should pay for importing Numba.

    plan, database = parse(Plan, lease.parameters), lease.site.database
    with database.reading() as session:
        if not (corpus := session.get(CorpusRow, plan.corpus_id)):
            raise NotFoundError("The corpus has been deleted.")
        ids = chosen_ids(session, corpus.id, plan.settings.where)
    settings = replace(plan.settings, where=())  # Only the chosen texts are fetched.

    def make() -> Learner:
        with database.reading() as session:
            found = documents.by_id(session, ids)
        if len(found) < len(ids):
            raise NotFoundError("Documents were deleted as they were being read. Try again.")
        return Learner([found[each] for each in ids], settings, plan.language)

    key = (database.engine.url, corpus.created_at, tuple(ids), settings, plan.language)
    with KEPT.using(key, make) if plan.seeds else nullcontext(make()) as learner:
        tree = Tree.from_yaml(plan.tree) if plan.tree else None
        if plan.flat and plan.seeds:
            column = normalise_column(plan.settings.label_column)
            labels = (document.metadata.get(column, "") for document in learner.documents)
            tree = Tree.flat([*plan.seeds.phrases, *labels])
        lexicon = learner.learn(tree, plan.seeds, portion(lease.progress, 0, until), plan.issues)
        assert lexicon.learned_with
        recorded = replace(lexicon.learned_with, where=plan.settings.where)
        lexicon = replace(lexicon, learned_with=recorded)
        yield Learned(lexicon, learner, tree, [ids[at] for at in learner.kept], corpus.name)


def learn_job(lease: Lease) -> None:
    """Learn a lexicon, and store it."""
    with lease.site.database.reading() as session:
        check_free(session, LexiconRow, lease.target)
    with learned(lease, 0.97) as made:
        lease.progress(0.97, "Saving")
    provenance = _provenance(parse(Plan, lease.parameters), made)
    provenance = f"{provenance} {labelling_note(made.learner.documents)}".rstrip()
    staged = lexicons.stage(
        lease.writing, made.lexicon, made.ids, job_id=lease.id, provenance=provenance
    )
    with lease.finishing({"cues": len(made.lexicon.cues)}) as session:
        named.reveal(session, LexiconRow, staged, lease.target)


def _provenance(plan: Plan, made: Learned) -> str:
    source = f"{len(made.ids):,} documents of the corpus “{made.corpus}”"
    if not (seeds := plan.seeds):
        return f"Learned from {source}."
    count, accepted, rejected = (
        sum(map(len, phrases.values()))
        for phrases in (seeds.phrases, seeds.accepted, seeds.rejected)
    )
    calibration = made.lexicon.calibration
    labels = "no labels" if calibration and calibration.additive else "their labels"
    sentences = [f"Grown from {count:,} seed{'s' * (count != 1)} in {source}, with {labels}."]
    if plan.origin:
        sentences.append(f"The seeds are from {plan.origin}.")
    if accepted or rejected:
        sentences.append(f"Recruited phrases accepted: {accepted:,}; rejected: {rejected:,}.")
    return " ".join([*sentences, *plan.notes])


def start_comparison(site: Site, name: str) -> Job:
    """Queue the cross-validation of the paper's Figure 2, on a lexicon's references."""

    def prepare(session: Session) -> dict[str, Any]:
        row = named.get(session, LexiconRow, name)
        if not lexicons.has_references(session, row):
            raise InputError(f"The documents that {name!r} was learned from are not stored here.")
        if lexicons.outline(row).additive:
            raise InputError(f"{name!r} was grown from seeds alone, so it has no labels to guess.")
        return {"lexicon_id": row.id}

    return submit(site, "compare", name, prepare)


def compare_job(lease: Lease) -> None:
    """Compare SAGE, PMI and WAPMI."""
    from cuelag.learning.paper.comparison import compare_selectors

    with lease.site.database.reading() as session:
        if not (row := session.get(LexiconRow, lease.parameters["lexicon_id"])):
            raise NotFoundError("The lexicon has been deleted.")
        _, texts = documents.load(session, documents.references(row.id))
    lexicon = lexicons.outline(row)
    points = compare_selectors(
        texts, lexicon.tree, lexicon.learned_with, lexicon.text.language, lease.progress
    )
    with lease.finishing() as session:
        session.merge(ComparisonRow(lexicon_id=row.id, points=[asdict(point) for point in points]))
