"""The page for growing a lexicon from seeds."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response

from cuelag.errors import CuelagError, InputError
from cuelag.exports import cards
from cuelag.lexicon.formats import SeedFile, shipped_seeds
from cuelag.lexicon.seeds import Phrases, Seeds
from cuelag.lexicon.shipped import SHIPPED
from cuelag.readers.sources import clean_value
from cuelag.services.corpora import corpora
from cuelag.services.fields import options_of
from cuelag.services.jobs.jobs import get_job
from cuelag.services.lexicons import growing, learning
from cuelag.services.lexicons.growing import Asked
from cuelag.services.requests import LearnRequest
from cuelag.services.site import Site
from cuelag.tree import Tree
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import (
    Submitted,
    Typed,
    attempt,
    read_settings,
    typed_settings,
    typed_text,
)
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/grow")

_FIRST_TREE = "left:\nright:\n"
_ORIGIN = "the page for growing a lexicon"


def _listed(form: Typed, kind: str) -> dict[str, tuple[str, ...]]:
    """By ideology, the lines of the fields called `kind:ideology`."""
    found: dict[str, tuple[str, ...]] = {}
    for key, value in form.multi_items():
        field, _, name = key.partition(":")
        if field == kind and isinstance(value, str) and value.strip():
            lines = filter(None, map(str.strip, value.splitlines()))
            found[name] = tuple(dict.fromkeys([*found.get(name, ()), *lines]))
    return found


def _seeds(form: Typed) -> Seeds:
    """A phrase that is ticked both ways is rejected."""
    rejected = _listed(form, "reject")
    accepted = {
        name: tuple(phrase for phrase in some if phrase not in rejected.get(name, ()))
        for name, some in _listed(form, "accept").items()
    }
    return Seeds(_listed(form, "seeds"), accepted, rejected)


def _seed_fields(seeds: Seeds) -> list[tuple[str, str]]:
    kinds: dict[str, Phrases] = {
        "seeds": seeds.phrases,
        "accept": seeds.accepted,
        "reject": seeds.rejected,
    }
    return [
        (f"{kind}:{name}", "\n".join(some))
        for kind, phrases in kinds.items()
        for name, some in phrases.items()
    ]


def _filled(asked: Asked) -> Typed:
    """The form as it would have been typed."""
    plan, seeds = asked.plan, asked.plan.seeds or Seeds({})
    paper = Tree.preset("us-2013")
    fits = not plan.flat and len(seeds.phrases) > 1 and set(seeds.phrases) <= set(paper.names)
    tree = plan.tree or (paper if fits else Tree.flat(seeds.phrases)).to_yaml()
    start = plan.origin.removeprefix(_ORIGIN).removeprefix(", starting from ")
    fields = {"name": asked.name, "corpus": asked.corpus, "tree_yaml": tree, "start": start}
    return Typed([*(fields | typed_settings(plan.settings)).items(), *_seed_fields(seeds)])


def _page(
    request: Request, site: Site, form: Typed, job_id: int = 0, status: int = 200, error: str = ""
) -> Response:
    """The form, with the findings of the try that it came from."""
    seeds, tree, shown = _seeds(form), None, None
    try:
        tree = Tree.from_yaml(typed_text(form, "tree_yaml"))
    except CuelagError as refusal:
        status, error = 422, error or str(refusal)
    with suppress(CuelagError):  # It may have been forgotten, and the form must still come back.
        shown = growing.get_try(site, job_id)
    in_tree = tree.names[1:] if tree else ()
    values: dict[str, Any] = {
        "form": form,
        "seeds": seeds,
        "tree": tree,
        # What was typed for an ideology stays on the page after it has left the tree.
        "names": list(dict.fromkeys([*in_tree, *seeds.phrases, *seeds.accepted, *seeds.rejected])),
        "job": shown and shown.job,
        "found": shown and shown.findings,
        "verdict": cards.verdict,
        "shortfall": cards.shortfall,
        "corpora": corpora.list_corpora(site).items,
        "options": {option.name: option for option in options_of(LearnRequest)},
    }
    return render(request, "lexicons/grow.html", status, error=error, **values)


@router.get("")
def start(request: Request, site: TheSite, lexicon: str = "", seeds: str = "") -> Response:
    """An empty form, or one with a stored `lexicon`'s seeds, or with the shipped `seeds`."""
    if lexicon:
        return _page(request, site, _filled(growing.starting_from(site, lexicon)))
    fields = {"tree_yaml": _FIRST_TREE} | {k: v for k, v in request.query_params.items() if v}
    if seeds == SHIPPED and (found := shipped_seeds()).tree:
        fields |= {"tree_yaml": found.tree.to_yaml(), "start": found.origin}
        fields |= _seed_fields(found.seeds)
    return _page(request, site, Typed(fields))


@router.post("")
def submit(request: Request, site: TheSite, form: Submitted, after: int = 0) -> Response:
    """Try the seeds, save the lexicon, or only show a box for each ideology of the tree."""

    def start_job() -> Response:
        if (action := typed_text(form, "do")) == "boxes":
            return _page(request, site, form, after)
        names = {key: typed_text(form, key).strip() for key in ("name", "corpus")}
        if not names["name"]:
            raise InputError("Give the lexicon a name.")
        tree = typed_text(form, "tree_yaml") + "\n"
        wanted = read_settings(LearnRequest, form, tree=Tree.from_yaml(tree).to_yaml(), **names)
        begun = clean_value(typed_text(form, "start"))
        seeds = SeedFile(_seeds(form), origin=_ORIGIN + f", starting from {begun}" * bool(begun))
        if action == "save":
            return go_to("jobs", learning.start_learning(site, wanted, seeds).id)
        return go_to("grow", growing.start_try(site, wanted, seeds).id)

    return attempt(start_job, lambda *why: _page(request, site, form, after, *why))


@router.get("/{job_id}")
def show(request: Request, site: TheSite, job_id: int) -> Response:
    """A try, or the form of a job that was to learn from seeds."""
    if not (asked := growing.asked_of(site, job_id)).plan.seeds:
        return go_to("learn", job=job_id)
    job = get_job(site, job_id)
    return _page(request, site, _filled(asked), job_id, error=job.error or "")


@router.get("/{job_id}/passages")
def passages(request: Request, site: TheSite, job_id: int, ideology: str, phrase: str) -> Response:
    return render(
        request,
        "lexicons/passages.html",
        asked=growing.asked_of(site, job_id),
        job_id=job_id,
        ideology=ideology,
        phrase=phrase,
        uses=growing.passages(site, job_id, ideology, phrase),
    )


@router.post("/{job_id}/delete")
def forget(site: TheSite, job_id: int) -> Response:
    growing.forget_tries(site, job_id)
    return go_to("lexicons")
