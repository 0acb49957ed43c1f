"""Settings from the environment."""

from dataclasses import fields
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from cuelag.errors import InputError, describe
from cuelag.readers import Limits
from cuelag.settings import MAX_DRAW_BYTES

PREFIX = "CUELAG_"


class Config(BaseSettings):
    """Each field is read from `CUELAG_` and its name in capitals. See docs/settings.md."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("cuelag"))
    database_url: str | None = None
    broker_url: str | None = None
    public_url: str | None = None
    trusted_proxies: str = "127.0.0.1,::1"
    login_seconds: int = Field(14 * 24 * 3600, ge=1)
    threads: int | None = Field(None, ge=1)  # The library reads it itself. Here it is checked.
    worker_slots: int = Field(3, ge=1)
    batch_words: int = Field(250_000, ge=1)
    lease_seconds: float = Field(30, gt=0)
    max_import_bytes: int = Field(Limits.max_import_bytes, ge=1)
    max_import_files: int = Field(Limits.max_import_files, ge=1)
    max_unpacked_bytes: int = Field(Limits.max_unpacked_bytes, ge=1)
    max_document_bytes: int = Field(Limits.max_document_bytes, ge=1)
    max_draw_bytes: int = Field(MAX_DRAW_BYTES, ge=1)

    @field_validator("public_url")
    @classmethod
    def _as_an_origin(cls, address: str | None) -> str | None:
        """As a browser would write it: in lower case, and without a default port."""
        if address is None:
            return None
        url = HttpUrl(address)
        if url.path != "/" or url.query or url.fragment or url.username:
            raise ValueError("give only a scheme and a host, such as https://cuelag.example.org")
        return str(url).rstrip("/")

    @property
    def limits(self) -> Limits:
        """The limits of an import."""
        return Limits(**{limit.name: getattr(self, limit.name) for limit in fields(Limits)})


def read_config() -> Config:
    """The settings of this process."""
    try:
        return Config()
    except ValidationError as error:
        problems = [{**p, "loc": [f"{PREFIX}{p['loc'][0]}".upper()]} for p in error.errors()]
        raise InputError(describe(problems)) from error
