"""The seeds that a user gives, and those that a stored lexicon was grown from."""

import json
from dataclasses import replace

from cuelag.errors import InputError
from cuelag.lexicon.formats import SeedFile, read_seeds, shipped_seeds, write_seeds
from cuelag.lexicon.seeds import Phrases, Seeds
from cuelag.lexicon.shipped import SHIPPED
from cuelag.lexicon.terms import typed_terms
from cuelag.readers import Source
from cuelag.readers.sources import clean_value
from cuelag.services.lexicons.lexicons import get_lexicon
from cuelag.services.requests import LearnRequest
from cuelag.services.site import Site
from cuelag.settings import TextSettings
from cuelag.tree import Tree


def seeds_in(request: LearnRequest, file: Source | None, language: str) -> SeedFile | None:
    """The seeds of the `file` or else of the request, with the request's decisions added."""
    given, text = request.seeds, TextSettings(language)
    if file:
        found = read_seeds(file, text)
    elif given is None:
        if request.accepted or request.rejected:
            raise InputError("Phrases can be accepted or rejected only where there are seeds.")
        return None
    elif isinstance(given, str) and given.strip() == SHIPPED:
        found = shipped_seeds()
    else:
        typed = (
            ("seeds.yml", given) if isinstance(given, str) else ("seeds.json", json.dumps(given))
        )
        found = replace(read_seeds(Source.of(*typed), text), origin="")
    accepted = {**found.seeds.accepted, **request.accepted}
    rejected = {**found.seeds.rejected, **request.rejected}
    return replace(found, seeds=replace(found.seeds, accepted=accepted, rejected=rejected))


def checked_seeds(seeds: Seeds, tree: Tree | None, text: TextSettings) -> Seeds:
    """The seeds under their ideologies' own names. Refuses what a job would, without its wait."""
    if not any(seeds.phrases.values()):
        raise InputError("There are no seeds. Give at least one phrase for an ideology.")
    known = tree or Tree.flat([*seeds.phrases, *seeds.accepted, *seeds.rejected])

    def checked(phrases: Phrases) -> Phrases:
        found: dict[str, tuple[str, ...]] = {}
        for label, some in phrases.items():
            written = [" ".join(clean_value(phrase).split()) for phrase in some]
            for phrase, term in zip(written, typed_terms(written, text), strict=True):
                if not term:
                    raise InputError(
                        f"{phrase!r}, under {label}, can never match: it has no word, or a loose "
                        "symbol."
                    )
            if written:
                name = known.names[known.index(label)]
                found[name] = tuple(dict.fromkeys([*found.get(name, ()), *written]))
        return found

    return Seeds(checked(seeds.phrases), checked(seeds.accepted), checked(seeds.rejected))


def stored_seeds(site: Site, name: str) -> SeedFile:
    """What a lexicon was grown from."""
    lexicon = get_lexicon(site, name)
    if not lexicon.seeds:
        raise InputError(f"The lexicon {name!r} was not grown from seeds.")
    return SeedFile(lexicon.seeds, lexicon.tree, f"the lexicon “{name}”")


def export_seeds(site: Site, name: str) -> str:
    """A lexicon's seeds, decisions and tree, as a YAML file that `--seeds` takes."""
    found = stored_seeds(site, name)
    return write_seeds(found.seeds, found.tree or get_lexicon(site, name).tree)
