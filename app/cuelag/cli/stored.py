"""Commands that list and delete what is stored."""

from importlib import import_module
from typing import Any

from cuelag.cli.arguments import Commands, Given, command, open_site
from cuelag.cli.output import show

# Each kind's plural, its module of services, and the columns of its table.
_KINDS = {
    "corpus": ("corpora", "corpora.corpora", ("name", "language", "document_count", "word_count")),
    "lexicon": ("lexicons", "lexicons.lexicons", ("name", "language", "cue_count")),
    "run": ("runs", "runs.runs", ("name", "corpus", "lexicon", "group_count", "converged")),
    "hypotheses": ("hypotheses", "runs.questions", ("name", "created_at")),
    "coding": ("codings", "coding.codings", ("name", "task", "source", "coders", "labels")),
    "job": ("jobs", "jobs.jobs", ("id", "kind", "target", "state", "progress", "error")),
}
_SINGULAR = {plural: kind for kind, (plural, _, _) in _KINDS.items()}


def declare(commands: Commands) -> None:
    """Add these commands."""
    command(commands, "list", list_stored).add_argument("kind", choices=list(_SINGULAR))
    parser = command(commands, "delete", delete)
    parser.add_argument("kind", choices=[*_KINDS, "document"])
    parser.add_argument("name", metavar="NAME", help="Its name, or a job's or a document's id.")
    parser.add_argument("--corpus", default="", help="The corpus that holds the document.")
    parser.add_argument("--with-labels", action="store_true", help="Delete a coding's labels too.")
    command(commands, "cancel", cancel).add_argument("job", metavar="JOB", type=int)


def _service(kind: str, name: str) -> Any:
    return getattr(import_module(f"cuelag.services.{_KINDS[kind][1]}"), name)


def list_stored(given: Given) -> None:
    """List the corpora, lexicons, runs, hypotheses, codings or jobs."""
    kind = _SINGULAR[given.kind]
    items, columns = _service(kind, f"list_{given.kind}")(open_site()).items, _KINDS[kind][2]
    show(given.json, {"items": items}, columns, ([getattr(i, c) for c in columns] for i in items))


def delete(given: Given) -> None:
    """Delete something that is stored, unless a run uses it. A run keeps its copy of a document."""
    if given.kind == "document":
        from cuelag.cli.edits import show_edit
        from cuelag.services.corpora.editing import remove_document

        show_edit(given, remove_document(open_site(), given.corpus, given.name))
    elif given.kind == "job":
        _service("job", "delete_job")(open_site(), int(given.name) if given.name.isdecimal() else 0)
    elif given.kind == "coding":
        _service("coding", "delete_coding")(open_site(), given.name, given.with_labels)
    else:
        _service(given.kind, f"delete_{given.kind}")(open_site(), given.name)


def cancel(given: Given) -> None:
    """Stop a job."""
    job = _service("job", "cancel_job")(open_site(), given.job)
    show(given.json, job, ["id", "state"], [[job.id, job.state]])
