"""The job that tests whether a contrast holds."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import FiniteFloat
from pydantic_core import to_jsonable_python

from cuelag.analysis.checks.questions import check_question, places_of
from cuelag.analysis.contrasts import Quantity, contrast
from cuelag.errors import InputError, NotFoundError
from cuelag.lexicon.model import Lexicon
from cuelag.progress import portion
from cuelag.services.checks.stored import keep, open_run
from cuelag.services.jobs.jobs import Job, submit
from cuelag.services.jobs.lease import Lease
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.lexicons.shipped import store_if_shipped
from cuelag.services.requests import parse
from cuelag.services.site import Site
from cuelag.settings import RobustnessSettings
from cuelag.store import Session, checks, named, runs, speeches
from cuelag.store.tables import LexiconRow, RunRow

_USUAL_LEXICONS, _MOST_LEXICONS = 3, 10


@dataclass(frozen=True, kw_only=True)
class RobustnessRequest(RobustnessSettings):
    """Test `first` less `second`, which is another quantity or a number."""

    first: Quantity
    second: Quantity | FiniteFloat = 0.0


def usual_lexicons(site: Site, run: str) -> list[str]:
    """The other lexicons that are tried unless the user chooses."""
    with site.database.reading() as session:
        return [str(row.name) for row in _others(session, named.get(session, RunRow, run), None)]


def _others(session: Session, run: RunRow, names: tuple[str, ...] | None) -> list[LexiconRow]:
    lacks_texts = speeches.lack_texts(session, run)
    if names is None:
        return [] if lacks_texts else checks.other_lexicons(session, run, _USUAL_LEXICONS)
    if names and lacks_texts:
        raise InputError("The run came without its texts, so no other lexicon can read them.")
    found = [named.get(session, LexiconRow, name) for name in dict.fromkeys(names)]
    if any(row.id == run.lexicon_id for row in found):
        raise InputError("The run's own lexicon is not another one. Leave it out.")
    return found


def start_robustness(site: Site, run: str, request: RobustnessRequest) -> Job:
    """Check what can be checked at once, and queue the job."""

    def prepare(session: Session) -> dict[str, Any]:
        row = named.get(session, RunRow, run)
        grouped = runs.for_contrasts(session, row)
        check_question(grouped, request.first, request.second)
        contrast(grouped, request.first, request.second)
        others = [[each.name, each.id] for each in _others(session, row, request.lexicons)]
        return {"run_id": row.id, "request": to_jsonable_python(request), "lexicons": others}

    if len(request.lexicons or ()) > _MOST_LEXICONS:
        raise InputError(f"Choose at most {_MOST_LEXICONS} other lexicons.")
    for name in request.lexicons or ():
        store_if_shipped(site, name)
    return submit(site, "robustness", run, prepare)


def robustness_job(lease: Lease) -> None:
    """Run the contrast's groups again in each variant, and store the result."""
    from cuelag.analysis.checks.robustness import robustness  # Only a job should import Numba.

    site, request = lease.site, parse(RobustnessRequest, lease.parameters["request"])
    stored, run, documents = open_run(lease, texts=bool(lease.parameters["lexicons"]))
    chosen = {at for side in places_of(run, request.first, request.second) for at in side}
    with site.database.reading() as session:
        groups = tuple(
            runs.group_at(session, stored.row, at) if at in chosen else group
            for at, group in enumerate(run.groups)
        )
    others = {name: _lexicon(site, name, number) for name, number in lease.parameters["lexicons"]}
    found = robustness(
        replace(run, groups=groups),
        documents,
        whole_lexicon(site, stored.row.lexicon_id),
        request.first,
        request.second,
        others,
        request.placebos,
        portion(lease.progress, 0.02, 0.99),
    )
    keep(lease, [to_jsonable_python((request.first, request.second)), sorted(others)], found)


def _lexicon(site: Site, name: str, number: int) -> Lexicon:
    with site.database.reading() as session:
        if not session.get(LexiconRow, number):
            raise NotFoundError(f"The lexicon {name!r} has been deleted.")
    return whole_lexicon(site, number)
