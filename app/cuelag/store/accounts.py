"""Accounts, their credentials, attempts at their passwords, and share links."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from cuelag.store.clock import Now
from cuelag.store.tables import CredentialRow, LinkRow, LoginAttemptRow, RunRow, UserRow


def any_user(session: Session) -> bool:
    """Whether there is any account."""
    return bool(session.scalar(select(exists().select_from(UserRow))))


def users(session: Session) -> Sequence[UserRow]:
    """The accounts, by name."""
    return session.scalars(select(UserRow).order_by(UserRow.name)).all()


def find_user(session: Session, name: str) -> UserRow | None:
    """The account of that name, if there is one."""
    return session.scalar(select(UserRow).filter_by(name=name)) if name.isprintable() else None


def lock_user(session: Session, user: UserRow) -> bool:
    """Lock an account's row. False means that its password has changed since `user` was read."""
    same = update(UserRow).filter_by(id=user.id, password_hash=user.password_hash)
    return bool(session.scalar(same.values(name=UserRow.name).returning(UserRow.id)))


def add_login(session: Session, user: UserRow, digest: str, seconds: float) -> None:
    """Store a login that lasts `seconds`, and delete those that have expired."""
    session.execute(delete(CredentialRow).where(CredentialRow.expires_at < Now()))
    session.add(CredentialRow(user_id=user.id, digest=digest, label="", expires_at=Now() + seconds))


def holder_of(session: Session, digest: str) -> UserRow | None:
    """The account of a login or a token, unless that has expired."""
    alive = CredentialRow.expires_at.is_(None) | (CredentialRow.expires_at > Now())
    return session.scalar(select(UserRow).join(CredentialRow).filter_by(digest=digest).where(alive))


def tokens(session: Session, user: UserRow) -> Sequence[CredentialRow]:
    """An account's API tokens, oldest first."""
    own = select(CredentialRow).filter_by(user_id=user.id, expires_at=None)
    return session.scalars(own.order_by(CredentialRow.id)).all()


def remove_credential(session: Session, digest: str) -> None:
    """Delete one login or token."""
    session.execute(delete(CredentialRow).filter_by(digest=digest))


def remove_credentials(session: Session, user: UserRow) -> None:
    """Delete all of an account's logins and tokens."""
    session.execute(delete(CredentialRow).filter_by(user_id=user.id))


def expire_attempts(session: Session, window: float) -> None:
    """Delete the attempts that are `window` seconds old, or more."""
    session.execute(delete(LoginAttemptRow).where(LoginAttemptRow.created_at + window <= Now()))


def age_of_attempt(session: Session, nth_newest: int, **columns: str) -> float | None:
    """The seconds since an attempt with these values, counted from 1, if there are so many."""
    ages = select(Now() - LoginAttemptRow.created_at).select_from(LoginAttemptRow)
    newest = ages.filter_by(**columns).order_by(LoginAttemptRow.id.desc())
    return session.scalar(newest.offset(nth_newest - 1).limit(1))


def remove_attempts(session: Session, **columns: str) -> None:
    """Delete the attempts with these values."""
    session.execute(delete(LoginAttemptRow).filter_by(**columns))


def links(session: Session, run: RunRow) -> Sequence[LinkRow]:
    """A run's share links, oldest first."""
    return session.scalars(select(LinkRow).filter_by(run_id=run.id).order_by(LinkRow.id)).all()


def find_links(session: Session, digests: Collection[str]) -> dict[str, tuple[str, bool]]:
    """For each of these digests that is a link's, its run's name and whether it shows the texts."""
    query = select(LinkRow.digest, RunRow.name, LinkRow.full_texts).join(RunRow)
    rows = session.execute(query.where(LinkRow.digest.in_(digests)))
    return {digest: (run, full_texts) for digest, run, full_texts in rows if run}
