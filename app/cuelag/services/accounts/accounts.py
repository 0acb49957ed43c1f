"""Accounts and their passwords. An editor may change things, and a viewer may only read."""

import logging
import threading
import unicodedata
from datetime import datetime
from typing import Literal

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from pydantic import BaseModel

from cuelag.errors import ConflictError, CuelagError, InputError, NotFoundError
from cuelag.services.accounts import throttle
from cuelag.services.names import check_name
from cuelag.services.site import Site
from cuelag.store import Session, accounts
from cuelag.store.tables import UserRow

Role = Literal["editor", "viewer"]
MIN_PASSWORD, MAX_PASSWORD = 10, 1000

log = logging.getLogger(__name__)

_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # Each hash takes 64 MB.


class WrongPasswordError(CuelagError):
    """The name or the password is wrong. Which of them is never said."""


class Account(BaseModel, from_attributes=True):
    """Someone who may log in."""

    name: str
    role: Role
    created_at: datetime


def has_accounts(site: Site) -> bool:
    """Whether there is any account."""
    with site.database.reading() as session:
        return accounts.any_user(session)


def list_accounts(site: Site) -> list[Account]:
    """The accounts, by name."""
    with site.database.reading() as session:
        return [Account.model_validate(row) for row in accounts.users(session)]


def add_account(site: Site, name: str, password: str, role: Role | None = None) -> Account:
    """Unless told otherwise, the first account is an editor's and later ones are viewers'."""
    name, hashed = check_name(_normalised(name)), _hash(_checked(password))
    role = role or ("viewer" if has_accounts(site) else "editor")
    with site.database.writing() as session:
        if accounts.find_user(session, name):
            raise ConflictError(f"There is already an account called {name!r}.")
        session.add(UserRow(name=name, role=role, password_hash=hashed))
        return Account.model_validate(user_row(session, name))


def set_role(site: Site, name: str, role: Role) -> None:
    """Change what an account may do, from its next request on."""
    with site.database.writing() as session:
        user_row(session, name).role = role


def set_password(site: Site, name: str, password: str) -> None:
    """Replace a password. Whoever knew the old one may hold logins and tokens, so all end."""
    hashed = _hash(_checked(password))
    with site.database.writing() as session:
        user = user_row(session, name)
        user.password_hash = hashed
        session.flush()
        accounts.remove_credentials(session, user)
        throttle.clear_attempts(session, user.name)


def change_password(site: Site, name: str, old: str, new: str, address: str) -> None:
    """Replace a password for its owner, who must know the old one."""
    set_password(site, check_password(site, name, old, address).name, new)


def remove_account(site: Site, name: str) -> None:
    """Remove an account, with its logins and tokens. What it made stays."""
    with site.database.writing() as session:
        session.delete(user_row(session, name))


def check_password(site: Site, name: str, password: str, address: str) -> UserRow:
    """The account, if this is its password. `address` is where the attempt came from."""
    name = _normalised(name)
    throttle.count_attempt(site, name, address)
    with site.database.reading() as session:
        user = accounts.find_user(session, name)
    if not _verify(user, password) or user is None:
        log.warning("A wrong name or password came from %r.", address)
        raise WrongPasswordError("The name or the password is wrong.")
    with site.database.writing() as session:
        throttle.clear_attempts(session, name, address)
    return user


def check_unchanged(session: Session, user: UserRow) -> None:
    """Lock an account's row, and refuse if its password changed while it was being checked."""
    if not accounts.lock_user(session, user):
        raise WrongPasswordError("The password has just been changed.")


def user_row(session: Session, name: str) -> UserRow:
    """An account's row."""
    if not (row := accounts.find_user(session, _normalised(name))):
        raise NotFoundError(f"There is no account called {name!r}.")
    return row


def _normalised(name: str) -> str:
    """Phones capitalise what is typed, and add a space after it."""
    return unicodedata.normalize("NFKC", name).strip().lower()


def _checked(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise InputError(f"A password needs {MIN_PASSWORD} to {MAX_PASSWORD:,} characters.")
    return password


def _encoded(password: str) -> bytes:
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")


def _hash(password: str) -> str:
    with _hashing:
        return _hasher.hash(_encoded(password))


def _verify(user: UserRow | None, password: str) -> bool:
    if user is None:
        _hash(password)  # An unknown name must take as long as a known one.
        return False
    try:
        with _hashing:
            return _hasher.verify(user.password_hash, _encoded(password))
    except VerifyMismatchError:
        return False
