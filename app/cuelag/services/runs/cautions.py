"""Sentences to show beside a comparison: what its groups' texts are like, and what carries it."""

from collections.abc import Iterable, Sequence

from cuelag.analysis.carriers import Carrier
from cuelag.inference.groups import group_label
from cuelag.results import GroupResult, RunOutline
from cuelag.store import Session, lexicons, speeches
from cuelag.store.tables import RunRow

_NAMED = 3


def cautions_of(
    session: Session,
    row: RunRow,
    run: RunOutline,
    groups: Iterable[GroupResult],
    carriers: Sequence[Carrier],
) -> list[str]:
    """Each caution once, with the groups that it is about, and then the carriers by name."""
    about: dict[str, list[str]] = {}
    for group in groups:
        for sentence in group.cautions.values():
            about.setdefault(sentence, []).append(group_label(group.key))
    found = [f"{_listed(labels)}: {sentence}" for sentence, labels in list(about.items())[:6]]
    for carrier in carriers:
        if carrier.kind == "cue":
            name = lexicons.cues_at(session, row.lexicon_id, [carrier.index])[carrier.index].phrase
        else:
            name = speeches.get(session, row, run.states, carrier.index).summary.id
        part = "all" if carrier.part >= 0.95 else f"about {carrier.part:.0%}"
        found.append(f"One {carrier.kind}, “{name}”, carries {part} of this difference.")
    return found


def _listed(labels: Sequence[str]) -> str:
    labels = list(dict.fromkeys(labels))
    return "; ".join(labels[:_NAMED]) + f" and {len(labels) - _NAMED:,} more" * (
        len(labels) > _NAMED
    )
