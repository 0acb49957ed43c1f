"""Accounts, their credentials, and share links."""

from sqlalchemy.orm import Mapped, mapped_column

from cuelag.store.tables.base import LASTING_IDS, Base, Created, Key, part_of


class UserRow(Base):
    """An account. `role` is "editor" or "viewer"."""

    __tablename__ = "users"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[str]
    password_hash: Mapped[str]
    created_at: Mapped[Created]


class CredentialRow(Base):
    """A browser's login, which expires, or an API token. Only the secret's digest is kept."""

    __tablename__ = "credentials"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    user_id: Mapped[int] = part_of("users.id", index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    expires_at: Mapped[float | None]
    created_at: Mapped[Created]


class LoginAttemptRow(Base):
    """A recent try at a password that failed, or is still being checked."""

    __tablename__ = "login_attempts"
    id: Mapped[Key]
    name_digest: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Created]


class LinkRow(Base):
    """A read-only link. It goes with its run, so it never opens a later one of the same name."""

    __tablename__ = "shares"
    __table_args__ = LASTING_IDS
    id: Mapped[Key]
    run_id: Mapped[int] = part_of("runs.id", index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    full_texts: Mapped[bool]
    created_by: Mapped[str | None]
    created_at: Mapped[Created]
