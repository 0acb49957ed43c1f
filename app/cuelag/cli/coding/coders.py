"""Commands for a coding's coders, and for labelling at a terminal."""

import sys
import textwrap

from cuelag.cli.arguments import Commands, Given, command, open_site
from cuelag.cli.coding.samples import KINDS
from cuelag.cli.output import show, show_json, warn
from cuelag.errors import InputError

_WIDTH = 88


def declare(actions: Commands) -> None:
    """Add these commands."""
    command(actions, "add", add, "name", "coder").add_argument(
        "--by", choices=KINDS, default="person", help="What the coder is. Default: person."
    )
    command(actions, "coders", list_coders, "name")
    command(actions, "link", link, "name", "coder")
    command(actions, "revoke", revoke, "name", "coder")
    command(actions, "remove", remove, "name", "coder").add_argument(
        "--with-labels", action="store_true", help="Delete the coder's labels too."
    )
    command(actions, "label", label, "name", "coder")


def _show_link(given: Given, public_url: str | None, coder: object, secret: str) -> None:
    address = f"{(public_url or '').rstrip('/')}/code/{secret}"
    if given.json:
        show_json({**vars(coder), "url": address})
    else:
        print(address)
    if not public_url:
        warn("Put your server's address before that path, or set CUELAG_PUBLIC_URL.")


def add(given: Given) -> None:
    """Add a coder, and print its link. That cannot be shown again."""
    from cuelag.services.coding import coders

    site, wanted = open_site(), coders.CoderRequest(name=given.coder, kind=given.by)
    _show_link(given, site.config.public_url, *coders.add_coder(site, given.name, wanted))


def link(given: Given) -> None:
    """Print a new link for a coder. Any earlier one closes, and the labels stay."""
    from cuelag.services.coding import coders

    site = open_site()
    _show_link(given, site.config.public_url, *coders.replace_link(site, given.name, given.coder))


def list_coders(given: Given) -> None:
    """List a coding's coders, and how many labels each has given."""
    from cuelag.services.coding import coders

    items = coders.list_coders(open_site(), given.name)
    rows = ([each.title, each.labels, "open" if each.has_link else None] for each in items)
    show(given.json, {"items": items}, ["coder", "labels", "link"], rows)


def revoke(given: Given) -> None:
    """Close a coder's link. The labels stay."""
    from cuelag.services.coding import coders

    coders.revoke_link(open_site(), given.name, given.coder)


def remove(given: Given) -> None:
    """Delete a coder."""
    from cuelag.services.coding import coders

    coders.remove_coder(open_site(), given.name, given.coder, given.with_labels)


def label(given: Given) -> None:
    """Label blind at the terminal. Each line is a label, its key, or `undo`, and is stored at once.

    End the input to stop, and run it again to go on. With --json, each item is a line of JSON.
    """
    from cuelag.services.coding import labelling

    site = open_site()
    coder = site, labelling.coder_named(site, given.name, given.coder)
    work = labelling.get_work(*coder)
    keys = {choice.key: choice.label for choice in work.choices if choice.key}
    warn(work.instructions, *(f"{c.key:2}{c.label}  {c.description}" for c in work.choices))
    while work.item:
        if given.json:
            show_json(work.item)
        else:
            text = textwrap.fill(work.item.text.replace("\n", ", "), _WIDTH)
            warn("", f"{work.done + 1} of {work.total}", text)
        if not (line := sys.stdin.readline()):
            break
        try:
            if (typed := line.strip()) != "undo":
                labelling.give_label(*coder, work.item.id, keys.get(typed.lower(), typed))
            elif work.last:
                labelling.remove_label(*coder, work.last.id)
        except InputError as error:
            # In a pipe, the next line would be taken for this item, and every later one misplaced.
            if not sys.stdin.isatty():
                raise
            warn(str(error))
        work = labelling.get_work(*coder)
    warn(f"{work.done:,} of {work.total:,} are labelled.")
