"""Declaring commands, with options that come from the settings."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cuelag.errors import InputError
from cuelag.services.fields import options_of
from cuelag.settings import Settings

if TYPE_CHECKING:
    from cuelag.readers import Source
    from cuelag.services.site import Site

Commands = Any
"""What `add_subparsers` returns, which argparse gives no public name."""
Given = argparse.Namespace


class Joined(argparse.Action):
    """For an option that is a list with commas. Given again, it adds to the list."""

    def __call__(self, parser: Any, given: Given, value: Any, flag: str | None = None) -> None:
        setattr(given, self.dest, ",".join(filter(None, (getattr(given, self.dest), value))))


class Once(argparse.Action):
    """For an option that might be taken for a list, and whose first value would be lost."""

    def __call__(self, parser: Any, given: Given, value: Any, flag: str | None = None) -> None:
        if getattr(given, self.dest) not in (self.default, value):
            parser.error(f"{flag} can be given only once")
        setattr(given, self.dest, value)


def command(
    commands: Commands, name: str, action: Callable[[Given], int | None], *positional: str
) -> argparse.ArgumentParser:
    """Declare a command. Its help is the action's docstring."""
    summary = (action.__doc__ or "").split("\n")[0].replace("%", "%%")
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=action.__doc__
    )
    for argument in positional:
        parser.add_argument(argument, metavar=argument.upper())
    parser.add_argument("--json", action="store_true", help="Print JSON, and not a table.")
    parser.set_defaults(command=action)
    return parser


def add_settings(parser: argparse.ArgumentParser, settings: type[Settings]) -> None:
    """An option for each setting."""
    for option in options_of(settings):
        flag, text = f"--{option.name.replace('_', '-')}", option.description.replace("%", "%%")
        if option.kind == "flag":
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
        elif option.kind == "list":
            parser.add_argument(flag, type=option.parse, action="extend", metavar="A,B", help=text)
        elif option.kind == "lines":
            parser.add_argument(flag, action="append", help=f"{text} May be repeated.")
        else:
            default = "" if option.default is None else f" Default: {option.default}."
            parser.add_argument(flag, choices=option.choices or None, help=text + default)


def given_settings(given: Given, settings: type[Settings]) -> dict[str, Any]:
    """The settings that were given as options."""
    values = {option.name: getattr(given, option.name) for option in options_of(settings)}
    return {name: value for name, value in values.items() if value is not None}


def open_site() -> "Site":
    """The site, whose jobs this command will execute itself."""
    from cuelag.services.site import Site

    return Site(foreground=True)


def tell_subset(site: "Site", corpus: str, where: tuple[str, ...]) -> None:
    """Say how many documents the conditions choose, if there are any conditions."""
    from cuelag.cli.output import warn
    from cuelag.services.corpora.subsets import count_subset

    if where:
        found = count_subset(site, corpus, where)
        warn(f"Reading {found.summary}", *found.notes)


def one_file(path: str) -> "Source":
    """The file at a path."""
    from cuelag.readers import sources_at

    if Path(path).is_dir():
        raise InputError(f"{path} is a folder, and a file is needed.")
    return sources_at([Path(path)])[0]


def text_of(path: str) -> str:
    """The text of a small file, such as a tree."""
    from cuelag.readers.sources import opened_as_text

    with opened_as_text(one_file(path)) as stream:
        return stream.read()


def tree_choice(given: str) -> str:
    """A preset's name as it is, or a file's YAML."""
    from cuelag.tree import PRESETS

    if given in ("flat", *PRESETS):
        return given
    if not Path(given).exists():
        raise InputError(f"The tree must be flat, {', '.join(PRESETS)} or a file, not {given!r}.")
    return text_of(given) + "\n"


def add_issues(parser: argparse.ArgumentParser, purpose: str) -> None:
    """Add the option `--issues`."""
    kinds = "The shipped list, any file that lexicon import takes, or a lexicon's name."
    parser.add_argument("--issues", action=Once, metavar="us|FILE", help=f"{purpose} {kinds}")


def given_issues(given: Given) -> tuple[str | None, "Source | None"]:
    """The name in `--issues`, or else its file."""
    is_file = given.issues not in (None, "us") and Path(given.issues).is_file()
    return (None, one_file(given.issues)) if is_file else (given.issues, None)
