"""Contrasts and hypotheses."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel

from cuelag.analysis.carriers import find_carriers
from cuelag.analysis.contrasts import Contrast, Quantity, Where, choose, contrast, select
from cuelag.analysis.hypotheses import (
    Judgement,
    Rival,
    check_spelling,
    judge,
    other_side,
    parse_hypotheses,
    parse_number,
    table_3,
)
from cuelag.analysis.readings import Reading
from cuelag.documents import normalise_column
from cuelag.errors import InputError
from cuelag.inference.groups import group_label
from cuelag.services.names import check_free
from cuelag.services.paging import EVERYTHING, Listing, Window, moment
from cuelag.services.runs.cautions import cautions_of
from cuelag.services.runs.runs import get_run, group_keys, list_groups
from cuelag.services.site import Site
from cuelag.store import lexicons, named, runs
from cuelag.store.tables import HypothesesRow, LexiconRow, RunRow
from cuelag.tree import PRESETS, Tree

# A comma or a = in brackets belongs to a name, as in `gender (1=female, 2=male)=1`.
_BETWEEN_PAIRS = re.compile(r",(?![^()]*\))(?=[^,=]*=)")
_PAIR = re.compile(r"((?:\([^()]*\)|[^=])*+)=(.*)", re.DOTALL)
_GROUPS_OFFERED = 500


@dataclass(frozen=True)
class Comparison(Contrast):
    """A contrast, with the `cautions` that belong beside it."""

    cautions: tuple[str, ...] = ()


class Hypotheses(BaseModel):
    """A file of hypotheses, and when it was registered."""

    name: str
    source: str
    created_at: datetime


class Verdicts(BaseModel):
    """A run's verdicts. `preregistered` means that the hypotheses are older than the run.

    It is null for a run from an archive that does not say when it was made.
    """

    hypotheses: str
    run: str
    preregistered: bool | None
    converged: bool
    totals: dict[str, int]
    items: list[Judgement]


def parse_groups(typed: str) -> dict[str, tuple[str, ...]]:
    """Groups as people type them: `speaker=Lincoln, epoch=1858|1860`.

    A column that is named twice has the values of both.
    """
    chosen: dict[str, tuple[str, ...]] = {}
    for pair in filter(str.strip, _BETWEEN_PAIRS.split(typed)):
        if not (found := _PAIR.fullmatch(pair)):
            raise InputError(f"Write groups as speaker=Lincoln, epoch=1860, not as {typed!r}.")
        column, values = normalise_column(found[1]), map(str.strip, found[2].split("|"))
        chosen[column] = (*chosen.get(column, ()), *values)
    return chosen


def find_group(site: Site, run: str, where: Where) -> int:
    """The position of the one group of a run that `where` chooses."""
    keys = group_keys(site, run).items
    found = choose(keys, where)
    if len(found) != 1:
        listed = "; ".join(map(group_label, [keys[at] for at in found[:6]] or keys[:6]))
        raise InputError(f"That chooses {len(found):,} groups, and not one. Some are: {listed}.")
    return found[0]


def parse_rival(share: str, groups: str) -> Rival | float | None:
    """The other side of a comparison, as typed. `share` may be a number, such as 0.05 or 5%.

    Alone that is a threshold, and with `groups` it is the margin by which they must differ.
    """
    number, others = parse_number(share), parse_groups(groups)
    if number is not None:
        return Rival(None, {**others}, number) if others else number
    return Rival(share.strip() or None, {**others}) if share.strip() or others else None


def parse_contrast(
    share: str, groups: str, versus: str, versus_share: str, *, remaining: bool
) -> tuple[Quantity, Quantity | float]:
    """The two sides of a contrast, as typed."""
    first = Quantity(share, parse_groups(groups), "remaining" if remaining else "all")
    rival = parse_rival(versus_share, versus)
    if isinstance(rival, Rival) and rival.by:
        raise InputError("Compare with other groups (--versus) or with a number, and not both.")
    return first, other_side(first, rival)


def group_choices(site: Site, run: str) -> list[str]:
    """What a form offers: the first groups as they are typed, and then each of their values."""
    keys = group_keys(site, run, Window(0, _GROUPS_OFFERED)).items
    pairs = [[f"{column}={value}" for column, value in key.items()] for key in keys]
    choices = [*map(", ".join, pairs), *(pair for each in pairs for pair in each)]
    return list(dict.fromkeys(filter(None, choices)))


def known_ideologies(site: Site) -> list[str]:
    """The ideologies of the shipped trees, and of every stored lexicon."""
    with site.database.reading() as session:
        stored = named.newest(session, LexiconRow, EVERYTHING).items
        trees = [*map(Tree.preset, PRESETS), *(lexicons.outline(row).tree for row in stored)]
    return list(dict.fromkeys(name for tree in trees for name in tree.names[1:]))


def compare(site: Site, run: str, first: Quantity, second: Quantity | float) -> Comparison:
    """The difference between two quantities of a run, or between one and a number."""
    with site.database.reading() as session:
        row = named.get(session, RunRow, run)
        stored = runs.for_contrasts(session, row)
        found, sides = contrast(stored, first, second), [first]
        sides += [second] if isinstance(second, Quantity) else []
        carriers = find_carriers(stored, *sides) if len(sides) == 2 else []
        groups = (group for side in sides for group in select(stored, side.groups))
        cautions = cautions_of(session, row, stored, groups, carriers)
    return Comparison(**vars(found), cautions=tuple(cautions))


def faint_groups(site: Site, run: str, *sides: Quantity | float) -> list[dict[str, str]]:
    """The keys of the groups that these quantities choose, and that have too little signal."""
    states, groups = get_run(site, run).states, list_groups(site, run).items
    keys = [dict(group.key) for group in groups]
    chosen = {at for s in sides if isinstance(s, Quantity) for at in choose(keys, s.groups)}
    return [keys[at] for at in sorted(chosen) if Reading.of_group(groups[at], states).cannot_tell]


def _view(row: HypothesesRow) -> Hypotheses:
    return Hypotheses(name=row.name, source=row.source, created_at=moment(row.created_at))


def register_hypotheses(site: Site, name: str, source: str | None = None) -> Hypotheses:
    """Store hypotheses with the time, so that it can be seen whether they came before a run.

    With no `source`, they are the paper's Table 3.
    """
    source = table_3() if source is None else source
    if "\0" in source:
        raise InputError("The hypotheses hold a NUL character.")
    check_spelling(source, known_ideologies(site))
    with site.database.writing() as session:
        check_free(session, HypothesesRow, name)
        session.add(HypothesesRow(name=name, source=source))
    return get_hypotheses(site, name)


def get_hypotheses(site: Site, name: str) -> Hypotheses:
    """The hypotheses of that name."""
    with site.database.reading() as session:
        return _view(named.get(session, HypothesesRow, name))


def list_hypotheses(site: Site, window: Window = EVERYTHING) -> Listing[Hypotheses]:
    """The registered hypotheses, newest first."""
    with site.database.reading() as session:
        return named.newest(session, HypothesesRow, window).map(_view)


def delete_hypotheses(site: Site, name: str) -> None:
    """Delete a set of hypotheses."""
    with site.database.writing() as session:
        session.delete(named.get(session, HypothesesRow, name))


def verdicts(site: Site, name: str, run: str) -> Verdicts:
    """Judge each statement against a run."""
    with site.database.reading() as session:
        stated, row = named.get(session, HypothesesRow, name), named.get(session, RunRow, run)
        items = judge(runs.for_contrasts(session, row), parse_hypotheses(stated.source))
    return Verdicts(
        hypotheses=name,
        run=run,
        preregistered=stated.created_at < row.made_at if row.made_at else None,
        converged=row.converged,
        totals=Counter(item.verdict for item in items),
        items=items,
    )
