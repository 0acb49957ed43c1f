"""What a coder sees and does. A `Work` is all that ever reaches a coder.

It names no run, lexicon, coding or other coder, and has none of cuelag's answers.
"""

import random
from string import ascii_lowercase

from pydantic import BaseModel

from cuelag.analysis.coding.model import Coder, Sample, Task
from cuelag.analysis.wording import CANNOT_TELL
from cuelag.errors import NotFoundError
from cuelag.services.accounts.digests import digest_of
from cuelag.services.coding.coders import coder_row
from cuelag.services.site import Site
from cuelag.store import Session
from cuelag.store.coding import coders, samples
from cuelag.store.database import take_turns
from cuelag.store.tables import CoderRow, CodingRow
from cuelag.tree import ROOT, Tree

_CLOSED = "This link has been closed, or is cut short. Ask for a new one."


class Choice(BaseModel):
    """A label to give, with its `key` on the keyboard, if it has one, and its side."""

    label: str
    key: str
    side: str | None
    description: str


class BlindItem(BaseModel):
    """A passage, or a list with a cue on each line, and the coder's own label for it."""

    id: str
    text: str
    label: str | None


class Work(BaseModel):
    """A coder's place in a coding. `item` is null once all are labelled.

    `last` is the item that was labelled last. `lists` has every list of cues, to compare them.
    """

    coder: str
    task: Task
    language: str
    tree: Tree
    instructions: str
    choices: list[Choice]
    done: int
    total: int
    item: BlindItem | None
    last: BlindItem | None
    lists: list[BlindItem]


def coder_with_link(site: Site, secret: str) -> int:
    """The id of the coder whose link this is."""
    with site.database.reading() as session:
        if not (row := coders.with_digest(session, digest_of(secret))):
            raise NotFoundError(_CLOSED)
        return row.id


def coder_named(site: Site, coding: str, name: str) -> int:
    """The id of a coder, for the site's owner."""
    with site.database.reading() as session:
        return coder_row(session, coding, name).id


def _open(session: Session, coder_id: int) -> tuple[CoderRow, CodingRow, Sample]:
    if not (coder := session.get(CoderRow, coder_id)):
        raise NotFoundError(_CLOSED)
    coding = session.get_one(CodingRow, coder.coding_id)
    return coder, coding, samples.without_texts(session, coding)


def _check_item(sample: Sample, item: str) -> None:
    if all(item != each.id for each in sample.items):
        raise NotFoundError(f"There is nothing to label with the id {item[:60]!r}.")


def get_work(site: Site, coder_id: int, item: str = "") -> Work:
    """The coder's next item, or else the one with that id. Each coder has an order of its own."""
    with site.database.reading() as session:
        coder, coding, sample = _open(session, coder_id)
        labels, order = coders.labels_of(session, coder), [each.id for each in sample.items]
        random.Random(f"{coding.settings['seed']} {coder.name}").shuffle(order)
        if item:
            _check_item(sample, item)
        waiting = (key for key in order if key not in labels)
        shown, last = item or next(waiting, ""), next(reversed(labels), "")
        lists = order if sample.task == "cues" else []
        texts = samples.blind_texts(session, coding, [shown, last, *lists])
    items = {
        key: BlindItem(id=key, text=text, label=sample.written(labels.get(key, "")) or None)
        for key, text in texts.items()
    }
    return Work(
        coder=Coder(coder.name, "model" if coder.kind == "model" else "person").title,
        task=sample.task,
        language=coding.language,
        tree=sample.tree,
        instructions=coding.instructions,
        choices=choices_of(sample, coding.descriptions),
        done=len(labels),
        total=len(order),
        item=items.get(shown),
        last=items.get(last),
        lists=[items[key] for key in lists],
    )


def choices_of(sample: Sample, descriptions: dict[str, str]) -> list[Choice]:
    """The labels in the tree's order. Sides take the digits and finer ideologies the letters."""
    digits, letters, found = list("123456789"), list(ascii_lowercase), []
    for name in (name for name in sample.choices if name != ROOT):
        free = digits if sample.sides[name] == name and digits else letters
        found.append((name, free.pop(0) if free else "", sample.sides[name]))
    return [
        Choice(
            label=sample.written(name), key=key, side=side, description=descriptions.get(name, "")
        )
        for name, key, side in (
            *found,
            *[(ROOT, "0", None)] * (ROOT in sample.choices),
            (CANNOT_TELL, "?", None),
        )
    ]


def give_label(site: Site, coder_id: int, item: str, label: str) -> None:
    """Store a label, in place of any that the coder gave to that item."""
    with site.database.writing() as session:
        take_turns(session, f"labels of {coder_id}")
        coder, _, sample = _open(session, coder_id)
        _check_item(sample, item)
        coders.put_labels(session, coder, {item: sample.label(label)})


def remove_label(site: Site, coder_id: int, item: str) -> None:
    """Take back a label. It names its item, so sending it twice takes back only one."""
    with site.database.writing() as session:
        coder, _, sample = _open(session, coder_id)
        _check_item(sample, item)
        coders.remove_labels(session, coder, [item])
