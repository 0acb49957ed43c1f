"""Reading forms, and showing them again when something is wrong."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request, Response
from starlette.datastructures import FormData, ImmutableMultiDict

from cuelag.errors import CuelagError
from cuelag.services.fields import options_of
from cuelag.services.paging import Window
from cuelag.services.requests import parse
from cuelag.settings import Settings
from cuelag.web.common import Offset
from cuelag.web.problems import status_of

S = TypeVar("S", bound=Settings)
Typed = ImmutableMultiDict[str, Any]
"""What a person typed: a form, or the query that fills one in beforehand."""

PAGE_SIZE = 50
_MAX_FIELDS = 20_000  # Each decision on a lexicon's recruits is a field.


async def _form(request: Request) -> FormData:
    config = request.app.state.site.config
    return await request.form(
        max_files=config.max_import_files + 2,
        max_fields=_MAX_FIELDS,
        max_part_size=config.max_document_bytes,
    )


async def _window(offset: Offset = 0) -> Window:
    return Window(offset, PAGE_SIZE)


Submitted = Annotated[FormData, Depends(_form)]
Paged = Annotated[Window, Depends(_window)]


def typed_text(form: Typed, name: str) -> str:
    """A field's text, or "" if it has none."""
    value = form.get(name)
    return value if isinstance(value, str) else ""


def by_column(form: Typed) -> dict[str, str]:
    """The fields that a form has for each metadata column."""
    keys = [key for key in form if key.startswith("column:")]
    return {key.removeprefix("column:"): typed_text(form, key).strip() for key in keys}


def read_settings(kind: type[S], form: Typed, **given: Any) -> S:
    """Settings from a form. An empty field keeps its default."""
    values = {}
    for option in options_of(kind):
        typed = [
            value for value in form.getlist(option.name) if isinstance(value, str) and value.strip()
        ]
        if typed and option.kind == "lines":
            values[option.name] = option.parse("\n".join(typed))
        elif typed:
            values[option.name] = (
                typed if option.kind == "list" and len(typed) > 1 else option.parse(typed[-1])
            )
    return parse(kind, values | given)


def typed_settings(settings: Settings) -> dict[str, str]:
    """The inverse of `read_settings`: the fields of the settings that are not at their default."""
    fields = {}
    for option in options_of(type(settings)):
        if (value := getattr(settings, option.name)) == option.default:
            continue
        if option.kind == "list":
            fields[option.name] = ", ".join(value) or "none"
        elif option.kind == "lines":
            fields[option.name] = "\n".join(value)
        else:
            fields[option.name] = str(value).lower() if option.kind == "flag" else str(value)
    return fields


def attempt(action: Callable[[], Response], again: Callable[[int, str], Response]) -> Response:
    """Do what a form asks. If that is refused, show it `again`, with the status and the cause."""
    try:
        return action()
    except CuelagError as error:
        return again(status_of(error), str(error))
