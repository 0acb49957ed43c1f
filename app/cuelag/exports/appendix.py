"""One HTML file for a reviewer. It has no script, and asks nothing of any server."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from jinja2 import Template

from cuelag.analysis.checks.questions import describe
from cuelag.analysis.checks.results import Checks, Robustness, Validation
from cuelag.analysis.readings import Reading, has_background
from cuelag.exports import cards, plots
from cuelag.exports.disclosure import FULL, WITHHELD
from cuelag.exports.prose import methods
from cuelag.exports.templating import environment
from cuelag.lexicon.model import Lexicon
from cuelag.results import MIN_MONITORED_MEAN, GroupedRun, GroupResult

_MOST_GROUPS = 200
_MOST_CHAINS_SHOWN = 15
"""Of more groups than this, only those whose chains agree least are listed under convergence."""


class _Mixing(NamedTuple):
    """A group's largest R-hat and smallest effective sample size, among the shares that count."""

    group: GroupResult
    rhat: float | None
    ess: float | None


def appendix(
    run: GroupedRun,
    lexicon: Lexicon,
    checks: Sequence[Validation | Robustness] = (),
    name: str = "a run",
    metadata: bool = False,
) -> str:
    """A run's appendix. Only with `metadata` does it show ids and columns that do not group."""
    disclosure = FULL if metadata else WITHHELD
    made = Checks(
        tuple(each for each in checks if isinstance(each, Validation)),
        tuple(each for each in checks if isinstance(each, Robustness)),
    )
    shown, made = disclosure.grouped(run), disclosure.checks(made, run.settings.by)
    return render_appendix(name, shown, disclosure.lexicon(lexicon), None, "", made, ())


def render_appendix(
    name: str,
    run: GroupedRun,
    lexicon: Lexicon,
    lexicon_name: str | None,
    provenance: str,
    checks: Checks,
    codings: Sequence[object],
) -> str:
    """The same, of parts to which a `Disclosure` has been applied."""
    card = cards.Card(lexicon.tree, lexicon.report, cards.is_within_source(lexicon.calibration))
    mixing = [_mixing(group) for group in run.groups if group.estimated]
    if len(mixing) > _MOST_CHAINS_SHOWN:
        mixing.sort(key=lambda each: (each.group.converged, -(each.rhat or 0)))
    return _template().render(
        name=name,
        run=run,
        lexicon=lexicon,
        method=methods(replace(run, notes=()), lexicon, "", lexicon_name).strip().split("\n\n"),
        origin=list(filter(None, provenance.split("\n\n"))),
        readings=[(g, Reading.of_group(g, run.states)) for g in run.groups[:_MOST_GROUPS]],
        has_background=has_background(run.settings),
        mixing=mixing[:_MOST_CHAINS_SHOWN],
        estimated=len(mixing),
        card=card,
        checks=checks,
        codings=codings,
    )


def _mixing(group: GroupResult) -> _Mixing:
    watched = [s for s in group.shares if s.rhat and s.ess and (s.mean or 0) >= MIN_MONITORED_MEAN]
    rhat = max((share.rhat or 0 for share in watched), default=None)
    return _Mixing(group, rhat, min((share.ess or 0 for share in watched), default=None))


@cache
def _template() -> Template:
    helpers = {"cards": cards, "plots": plots, "describe": describe}
    return environment().get_template("checks/appendix.html", globals=helpers)
