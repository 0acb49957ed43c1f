"""Where the terms of different ideologies claim the same words."""

from collections import defaultdict
from collections.abc import Iterable

from cuelag.lexicon.terms import is_as_written
from cuelag.settings import TextSettings

# A wildcard is tried as a letter that few terms go on with.
_EXAMPLE = str.maketrans("*?_", "qq ", "[]")


def find_conflicts(
    entries: Iterable[tuple[str, str, str, float | None]], text: TextSettings
) -> tuple[list[str], list[str]]:
    """From (what was typed, term, ideology, weight), two kinds of conflict, described.

    The first is a term of several ideologies. The second is a term that takes its words from a
    wider one, such as a wildcard, of another ideology.
    """
    from cuelag.lexicon.matching import terms_matching  # It brings Numba with it.

    owners: dict[str, dict[str, str]] = defaultdict(dict)
    for typed, term, ideology, weight in entries:
        if weight is None or weight > 0:
            owners[term].setdefault(ideology, typed)

    def described(term: str) -> str:
        if len(forms := set(owners[term].values())) == 1:
            return f"{forms.pop()} ({' and '.join(owners[term])})"
        return " = ".join(f"{typed} ({ideology})" for ideology, typed in owners[term].items())

    shared = [described(term) for term in owners if len(owners[term]) > 1]
    wide: dict[str, list[str]] = defaultdict(list)
    for term, ideologies in owners.items():
        if "*" in term or "?" in term or not is_as_written(term):
            for ideology in ideologies:
                wide[ideology].append(term)
    pairs: dict[tuple[str, str], None] = {}
    for ideology, terms in wide.items():
        rivals = [term for term in owners if ideology not in owners[term] and is_as_written(term)]
        read = terms_matching([term.translate(_EXAMPLE) for term in rivals], terms, text)
        pairs |= {(rival, term): None for rival, term in zip(rivals, read, strict=True) if term}
    return shared, [f"{described(narrow)} and {described(wider)}" for narrow, wider in pairs]
