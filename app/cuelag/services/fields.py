"""A dataclass of settings, described for the forms and the command line."""

from dataclasses import dataclass, fields
from typing import Any, Literal, get_args, get_origin

from cuelag.settings import Settings


@dataclass(frozen=True)
class Option:
    """One setting. A `list` is typed with commas or line breaks between its items.

    The items of `lines` may hold commas, so only line breaks part them.
    """

    name: str
    kind: Literal["text", "number", "flag", "choice", "list", "lines"]
    default: Any
    description: str
    choices: tuple[str, ...]

    @property
    def label(self) -> str:
        """Its name for people."""
        return self.name.replace("_", " ").capitalize()

    def parse(self, typed: str) -> Any:
        """What a person typed, as a value for `requests.parse`. "none" is the empty list."""
        if self.kind == "lines":
            return typed.splitlines()
        if self.kind != "list":
            return typed.strip()
        parts = typed.splitlines() if "\n" in typed else typed.split(",")
        return [] if typed.strip() == "none" else [part.strip() for part in parts if part.strip()]


def options_of(settings: type[Settings]) -> list[Option]:
    """Each setting that has a description."""
    found = []
    for declared in fields(settings):
        annotation: Any = declared.type
        if type(None) in get_args(annotation):
            annotation = get_args(annotation)[0]
        kinds: dict[Any, Any] = {
            Literal: "choice",
            tuple: "list",
            bool: "flag",
            int: "number",
            float: "number",
        }
        usual = kinds.get(get_origin(annotation) or annotation, "text")
        kind = declared.metadata.get("kind", usual)
        if description := declared.metadata.get("description"):
            choices = get_args(annotation) if kind == "choice" else ()
            found.append(Option(declared.name, kind, declared.default, description, choices))
    return found
