"""Issue dictionaries, from any file that holds a lexicon."""

from collections.abc import Iterable
from functools import cache

from cuelag.errors import InputError
from cuelag.issues import NO_ISSUE, US, Issues
from cuelag.lexicon.formats import Phrase, file_at, read_dictionary, warn_of
from cuelag.lexicon.model import LISTED_WEIGHT, Lexicon
from cuelag.lexicon.shipped import DATA
from cuelag.readers import Source
from cuelag.settings import TextSettings
from cuelag.tree import Tree

US_FILE = DATA / "us-issues.yml"


def load_issues(place: object, language: str = "en") -> Issues:
    """The issues in any file that `load_lexicon` takes, or the shipped ones called `us`.

    A `Lexicon`, such as one that was grown from seeds, gives its ideologies as issues.
    Notes become warnings.
    """
    if isinstance(place, Lexicon):
        return issues_of(place, "a lexicon")
    if place == US:
        return shipped_issues()
    issues, notes = read_issues(file_at(str(place), "issues"), language)
    warn_of(notes)
    return issues


@cache
def shipped_issues() -> Issues:
    """The subjects of US politics."""
    found = read_dictionary(file_at(US_FILE, "issues"))
    return _issues(found.tree, found.phrases, "en", "cuelag's model-written list for the US")


def read_issues(source: Source, language: str) -> tuple[Issues, tuple[str, ...]]:
    """Each category that has phrases of its own is an issue. Also gives notes on the reading."""
    found = read_dictionary(source, None, TextSettings(language))
    origin = source.name.replace("\0", "")
    return _issues(found.tree, found.phrases, found.text.language, origin), found.notes


def issues_of(lexicon: Lexicon, origin: str) -> Issues:
    """A lexicon's ideologies as issues."""
    phrases = (
        Phrase(cue.phrase, cue.term, name, weight)
        for cue in lexicon.cues
        for name, weight in cue.weights.items()
    )
    return _issues(lexicon.tree, phrases, lexicon.text.language, origin)


def _issues(tree: Tree, phrases: Iterable[Phrase], language: str, origin: str) -> Issues:
    """An issue's heaviest term weighs as one of a plain list does, whatever the file's units."""
    found: dict[str, dict[str, float]] = {name: {} for name in tree.names}
    for phrase in phrases:
        if (weight := LISTED_WEIGHT if phrase.weight is None else phrase.weight) > 0:
            found[phrase.ideology][phrase.term] = weight
    if found.get(NO_ISSUE):
        raise InputError(f"No issue may be called {NO_ISSUE}: that is for the passages on none.")
    terms = {
        name: {term: round(LISTED_WEIGHT * weight / most, 4) for term, weight in some.items()}
        for name, some in found.items()
        if (most := max(some.values(), default=0))
    }
    if not terms:
        raise InputError("No issue has a term that counts for it: all their weights are negative.")
    return Issues(terms, language, origin)
