"""What authenticates a request: a browser's login, or an API token."""

import logging
from datetime import datetime

from pydantic import BaseModel

from cuelag.errors import NotFoundError
from cuelag.services.accounts.accounts import Account, check_password, check_unchanged, user_row
from cuelag.services.accounts.digests import digest_of, new_secret
from cuelag.services.names import check_label
from cuelag.services.site import Site
from cuelag.store import Session, accounts
from cuelag.store.tables import CredentialRow, UserRow

log = logging.getLogger(__name__)


class Token(BaseModel, from_attributes=True):
    """An API token, which lasts until it is revoked."""

    id: int
    label: str
    created_at: datetime


class NewToken(Token):
    """Send `token` as `Authorization: Bearer ...`. It is shown only this once."""

    token: str


def log_in(site: Site, name: str, password: str, address: str) -> str:
    """The secret of a new login."""
    user, secret = check_password(site, name, password, address), new_secret()
    with site.database.writing() as session:
        check_unchanged(session, user)
        accounts.add_login(session, user, digest_of(secret), site.config.login_seconds)
    log.info("%r logged in from %r.", user.name, address)
    return secret


def log_out(site: Site, secret: str) -> None:
    """End a login."""
    with site.database.writing() as session:
        accounts.remove_credential(session, digest_of(secret))


def account_of(site: Site, secret: str) -> Account | None:
    """Whose login or token this is, unless it has expired or been revoked."""
    with site.database.reading() as session:
        row = accounts.holder_of(session, digest_of(secret))
        return Account.model_validate(row) if row else None


def issue_token(site: Site, name: str, label: str) -> NewToken:
    """A token for an account, with no password. Only commands on the server may call this."""
    with site.database.writing() as session:
        return _issue(session, user_row(session, name), label)


def request_token(site: Site, name: str, label: str, password: str, address: str) -> NewToken:
    """A token for its owner. The password is needed, so that a stolen token cannot make more."""
    user = check_password(site, name, password, address)
    with site.database.writing() as session:
        check_unchanged(session, user)
        return _issue(session, user, label)


def list_tokens(site: Site, name: str) -> list[Token]:
    """An account's tokens, oldest first."""
    with site.database.reading() as session:
        return list(map(Token.model_validate, accounts.tokens(session, user_row(session, name))))


def revoke_token(site: Site, name: str, token_id: int) -> None:
    """End one of an account's tokens."""
    with site.database.writing() as session:
        tokens = accounts.tokens(session, user_row(session, name))
        if not (row := next((r for r in tokens if r.id == token_id), None)):
            raise NotFoundError(f"The account {name!r} has no token {token_id}.")
        session.delete(row)


def _issue(session: Session, user: UserRow, label: str) -> NewToken:
    secret = f"cuelag_{new_secret()}"  # The prefix lets secret scanners find it.
    row = CredentialRow(user_id=user.id, digest=digest_of(secret), label=check_label(label))
    session.add(row)
    session.flush()
    return NewToken(**dict(Token.model_validate(row)), token=secret)
