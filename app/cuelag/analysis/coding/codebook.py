"""What coders are told: the instructions, and what each label means."""

from collections.abc import Mapping, Sequence

from cuelag.analysis.coding.model import NO_IDEOLOGY, Task
from cuelag.errors import InputError
from cuelag.tree import ROOT, normalise_label

MAX_INSTRUCTIONS, MAX_DESCRIPTION = 5000, 500

INSTRUCTIONS: dict[Task, str] = {
    "passages": "Which ideology does the language of this passage draw on? Judge the words, and "
    "not who you think said them. Choose a finer ideology if one fits, and else its side.",
    "cues": "Each list has words and phrases that mark one ideology. Match each list to its "
    "ideology. Every ideology has one list.",
}
# These are model-written. They name outlooks and no policies, which a list of cues might repeat.
DESCRIPTIONS = {
    ROOT: "It draws on no ideology, as with thanks, stories and plain facts.",
    "left": "Favours equality, and a state that acts to bring it about.",
    "far-left": "Would replace or transform the economic order.",
    "progressive": "Presses for bold reform on behalf of the disadvantaged.",
    "religious-left": "Argues from faith to social justice and peace.",
    "center-left": "Seeks gradual reform, with markets and the state together.",
    "center": "Stands between the sides, or above them.",
    "right": "Favours markets, tradition, the nation and order.",
    "center-right": "Mainstream, business-minded conservatism.",
    "libertarian": "Puts the individual first, and distrusts the state.",
    "populist": "Speaks for ordinary people against those at the top.",
    "religious-right": "Argues from faith to traditional morals.",
    "far-right": "Hard-line nationalism, hostile to outsiders.",
}


def parse_descriptions(text: str) -> dict[str, str]:
    """Lines of "ideology: what it means". A line with no colon continues the one above."""
    found: dict[str, str] = {}
    for line in filter(str.strip, text.splitlines()):
        name, colon, description = line.partition(":")
        if colon:
            found[name.strip()] = description.strip()
        elif found:
            found[next(reversed(found))] += f" {line.strip()}"
        else:
            raise InputError(
                f"Write each description as `ideology: what it means`, not {line[:60]!r}."
            )
    return found


def described(names: Sequence[str], given: Mapping[str, str]) -> dict[str, str]:
    """A description for each of `names` that has one: the one given, or else our own."""
    found = {name: DESCRIPTIONS[name] for name in names if name in DESCRIPTIONS}
    for typed, description in given.items():
        name = normalise_label(typed)
        name = ROOT if name == NO_IDEOLOGY and name not in names else name
        if name not in names:
            raise InputError(
                f"There is a description of {typed[:60]!r}, which is not one of "
                f"{', '.join(names[1:])}, {NO_IDEOLOGY}."
            )
        if len(description) > MAX_DESCRIPTION:
            raise InputError(f"The description of {name} is over {MAX_DESCRIPTION} characters.")
        found[name] = " ".join(description.split())
    return {name: found[name] for name in names if found.get(name)}


def descriptions_text(names: Sequence[str]) -> str:
    """Our own descriptions of `names`, as lines to edit."""
    written = (NO_IDEOLOGY if name == ROOT else name for name in names)
    return "\n".join(f"{w}: {DESCRIPTIONS.get(n, '')}" for w, n in zip(written, names, strict=True))
