"""What a user asks for: a library's settings, with the names of what they apply to."""

from dataclasses import asdict, dataclass, field, fields
from typing import Annotated, Any, TypeVar

from pydantic import Field, Json, TypeAdapter, ValidationError

from cuelag.errors import InputError, describe
from cuelag.lexicon.seeds import Phrases
from cuelag.settings import LearnSettings, RunSettings, Settings
from cuelag.tree import PRESETS, Tree

T = TypeVar("T")
S = TypeVar("S", bound=Settings)

DEFAULT_TREE = "us-2013"
TreeChoice = Annotated[
    str | dict[str, Any],
    Field(description="`us-2013`, `flat`, or a tree of your own as nested YAML or JSON."),
]
SeedsChoice = Annotated[
    str | dict[str, Any],
    Field(description="`us-congress`, or lists of phrases by ideology as nested YAML or JSON."),
]
IssuesChoice = Annotated[
    str | dict[str, Any],
    Field(description="`us`, the name of a stored lexicon, or lists of phrases by issue."),
]


@dataclass(frozen=True, kw_only=True)
class LearnRequest(LearnSettings):
    """Learn a lexicon from labelled documents, from seeds, or from both.

    With no `tree`, it is the seeds' own if they are nested. Flat seeds go on the paper's tree if
    they and the labels fit it, and else side by side. With no seeds either, it is the paper's.
    `accepted` and `rejected` list recruited phrases by their ideology. With `issues`, the lexicon
    also has the references' two sides on each.
    """

    name: str
    corpus: str
    tree: TreeChoice | None = None
    seeds: SeedsChoice | None = None
    accepted: Phrases = field(default_factory=dict)
    rejected: Phrases = field(default_factory=dict)
    issues: IssuesChoice | None = None


@dataclass(frozen=True, kw_only=True)
class RunRequest(RunSettings):
    """Apply a lexicon to a corpus. By default, `issues` are those that it was learned with."""

    name: str
    corpus: str
    lexicon: str
    issues: IssuesChoice | None = None


def parse(kind: type[T], values: Any) -> T:
    """Build a request or settings from plain values, such as a form's or a stored job's."""
    try:
        return TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        raise InputError(describe(error.errors())) from error


def parse_json(kind: type[T], text: str) -> T:
    """As `parse`, from JSON."""
    return parse(kind, parse(Json, text))


def settings_in(request: S, kind: type[S]) -> dict[str, Any]:
    """The part of a request that the library reads, as plain values."""
    values = asdict(request)
    return {declared.name: values[declared.name] for declared in fields(kind)}


def choose_tree(choice: str | dict[str, Any]) -> Tree | None:
    """The tree that a user asked for. The flat one is None until the labels are known."""
    if isinstance(choice, dict):
        return Tree.from_nested(choice)
    if choice.strip() == "flat":
        return None
    named = choice.strip() in PRESETS or not set(choice.strip()) & set(":[\n")
    return Tree.preset(choice.strip()) if named else Tree.from_yaml(choice)
