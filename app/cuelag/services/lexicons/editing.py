"""Editing a lexicon, which makes a new one, and comparing two."""

from collections import Counter

from cuelag.errors import InputError
from cuelag.lexicon.editing import Change, Edit, apply_edit, differences
from cuelag.services.lexicons.lexicons import LexiconDetail, get_lexicon, load_lexicon, save_lexicon
from cuelag.services.names import check_name
from cuelag.services.paging import EVERYTHING, Listing, Window
from cuelag.services.site import Site
from cuelag.store import lexicons, named
from cuelag.store.tables import LexiconRow


def parse_labels(lines: list[str]) -> dict[str, str]:
    """Cues and their ideologies as people type them: `death tax = right`."""
    labels = {}
    for line in filter(str.strip, lines):
        phrase, _, ideology = (part.strip() for part in line.rpartition("="))
        if not (phrase and ideology):
            raise InputError(f"Write a cue and its ideology as death tax = right, not {line!r}.")
        labels[phrase] = ideology
    return labels


def edit_lexicon(site: Site, name: str, new_name: str, edit: Edit) -> LexiconDetail:
    """Store an edited copy of a lexicon. The old one, and its runs, stay as they are."""
    check_name(new_name)
    old = load_lexicon(site, name)
    new, notes = apply_edit(old, edit)
    with site.database.reading() as session:
        parent = named.get(session, LexiconRow, name)
        references = lexicons.reference_ids(session, parent)
    totals = Counter(change.change for change in differences(old, new))
    done = ", ".join(f"{count:,} {change}" for change, count in totals.items())
    provenance = " ".join([f"Edited from “{name}”: {done}.", *notes]) + f"\n\n{parent.provenance}"
    return save_lexicon(site, new_name, new, references, provenance=provenance, parent_id=parent.id)


def list_changes(
    site: Site, name: str, against: str = "", window: Window = EVERYTHING
) -> tuple[str, Counter[str], Listing[Change]]:
    """The lexicon compared with (by default the parent), the totals, and the cues that differ."""
    if not (against := against or get_lexicon(site, name).parent or ""):
        raise InputError(
            f"{name!r} was not edited from a stored lexicon. Name one to compare with."
        )
    changes = list(differences(load_lexicon(site, against), load_lexicon(site, name)))
    end = len(changes) if window.limit is None else window.offset + window.limit
    shown = Listing(changes[window.offset : end], end if end < len(changes) else None)
    return against, Counter(change.change for change in changes), shown
