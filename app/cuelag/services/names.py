"""The names that users give to corpora, lexicons, runs and hypotheses."""

from cuelag.errors import ConflictError, InputError
from cuelag.store import Session, jobs
from cuelag.store.named import NOUNS, Named, find

MAX_LENGTH = 100


def check_name(name: str) -> str:
    """Refuse a name that could not be part of a URL's path."""
    if not name.strip() or name != name.strip():
        raise InputError("A name must not be empty, nor begin or end with a space.")
    if (
        len(name) > MAX_LENGTH
        or not name.isprintable()
        or {"/", "\\"} & set(name)
        or not name.strip(".")
    ):
        raise InputError(
            f"{name[:MAX_LENGTH]!r} cannot be a name. Use up to {MAX_LENGTH} printable characters, "
            "with no slash."
        )
    return name


def check_label(label: str) -> str:
    """A note on what a token or a link is for. It may be empty."""
    if len(label) > MAX_LENGTH or not label.isprintable():
        raise InputError(f"A label may have up to {MAX_LENGTH} printable characters.")
    return label.strip()


def check_free(session: Session, table: type[Named], name: str, made_by: str | None = None) -> None:
    """Refuse a name that is taken, or that a job of the kind `made_by` is about to take."""
    if find(session, table, check_name(name)):
        raise ConflictError(
            f"There is already a {NOUNS[table]} called {name!r}. Choose another name, or delete it."
        )
    if made_by and (job_id := jobs.making(session, made_by, name)):
        raise ConflictError(f"Job {job_id} is already making a {NOUNS[table]} called {name!r}.")
