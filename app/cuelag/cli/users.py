"""`cuelag user`: accounts and their API tokens."""

import getpass
import sys

from cuelag.cli.arguments import Commands, Given, command, open_site
from cuelag.cli.output import show, show_json, warn
from cuelag.errors import InputError

_ROLES = ("editor", "viewer")


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = commands.add_parser("user", help="Manage accounts and their API tokens.")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    command(actions, "add", add, "name").add_argument(
        "--role", choices=_ROLES, help="Default: editor for the first account, then viewer."
    )
    command(actions, "list", list_accounts)
    command(actions, "password", password, "name")
    command(actions, "role", role, "name").add_argument("role", choices=_ROLES)
    command(actions, "remove", remove, "name")
    command(actions, "token", token, "name").add_argument(
        "--label", default="", help="What the token is for."
    )
    command(actions, "tokens", tokens, "name")
    command(actions, "revoke", revoke, "name").add_argument("token", metavar="TOKEN_ID", type=int)


def _new_password() -> str:
    """An argument would show in the list of processes, and stay in the shell's history."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        if (typed := getpass.getpass("Password: ")) == getpass.getpass("Again: "):
            return typed
    except EOFError:
        raise InputError("No password was given.") from None
    raise InputError("The two passwords differ.")


def add(given: Given) -> None:
    """Add an account, which turns login on. The password is asked for, or read from a pipe."""
    from cuelag.services.accounts.accounts import add_account

    made = add_account(open_site(), given.name, _new_password(), given.role)
    show(given.json, made, ["name", "role"], [[made.name, made.role]])


def list_accounts(given: Given) -> None:
    """List the accounts."""
    from cuelag.services.accounts import accounts

    items = accounts.list_accounts(open_site())
    show(given.json, {"items": items}, ["name", "role"], ([a.name, a.role] for a in items))


def password(given: Given) -> None:
    """Replace a password, which ends the account's logins and tokens."""
    from cuelag.services.accounts.accounts import set_password

    set_password(open_site(), given.name, _new_password())


def role(given: Given) -> None:
    """Make an account an editor's or a viewer's."""
    from cuelag.services.accounts.accounts import set_role

    set_role(open_site(), given.name, given.role)


def remove(given: Given) -> None:
    """Remove an account, with its logins and tokens."""
    from cuelag.services.accounts.accounts import has_accounts, remove_account

    remove_account(site := open_site(), given.name)
    if not has_accounts(site):
        warn("No account is left. After a restart, the server is for loopback, with no login.")


def token(given: Given) -> None:
    """Print a new API token for an account. It cannot be shown again."""
    from cuelag.services.accounts.credentials import issue_token

    made = issue_token(open_site(), given.name, given.label)
    if given.json:
        show_json(made)
    else:
        print(made.token)


def tokens(given: Given) -> None:
    """List an account's API tokens."""
    from cuelag.services.accounts.credentials import list_tokens

    items = list_tokens(open_site(), given.name)
    rows = ([item.id, item.label, f"{item.created_at:%Y-%m-%d}"] for item in items)
    show(given.json, {"items": items}, ["id", "label", "created"], rows)


def revoke(given: Given) -> None:
    """End one of an account's API tokens."""
    from cuelag.services.accounts.credentials import revoke_token

    revoke_token(open_site(), given.name, given.token)
