"""The issue dictionary that a user asks for."""

import json
from typing import Any

from cuelag.errors import InputError
from cuelag.issues import US, Issues
from cuelag.readers import Source
from cuelag.services.lexicons.lexicons import lexicon_names, load_lexicon
from cuelag.services.site import Site


def issues_in(
    site: Site, choice: Source | str | dict[str, Any] | None, language: str
) -> Issues | None:
    """The issues of a file, of a stored lexicon, of lists of phrases, or the shipped ones."""
    from cuelag.lexicon.formats.issues import issues_of, read_issues, shipped_issues

    if choice is None:
        return None
    if isinstance(choice, dict):
        choice = Source.of("the given lists.json", json.dumps(choice))
    if isinstance(choice, Source):
        issues = read_issues(choice, language)[0]
    elif choice == US:
        issues = shipped_issues()
    elif choice in lexicon_names(site):
        issues = issues_of(load_lexicon(site, choice), f"the lexicon “{choice}”")
    else:
        raise InputError(
            f"There are no issues called {choice!r}. Give {US}, a dictionary, or a lexicon's name."
        )
    issues.check_language(language)
    return issues
