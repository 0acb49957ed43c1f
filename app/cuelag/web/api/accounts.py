"""The account that makes the request: its password and its API tokens."""

from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel

from cuelag.services.accounts import accounts, credentials
from cuelag.services.accounts.credentials import NewToken, Token
from cuelag.web.access.audience import audience_of, user_of
from cuelag.web.access.origins import address_of
from cuelag.web.api.paging import Page
from cuelag.web.common import TheSite

router = APIRouter(prefix="/account", tags=["account"])


class Identity(BaseModel):
    """Who is asking. `name` is null where there is no login."""

    name: str | None
    can_edit: bool


class TokenRequest(BaseModel, extra="forbid"):
    """What a token is for, and the account's password."""

    label: str = ""
    password: str


class PasswordChange(BaseModel, extra="forbid"):
    """The present password, and the next."""

    password: str
    new_password: str


@router.get("")
def get_account(request: Request) -> Identity:
    """Whose token this is."""
    audience = audience_of(request)
    return Identity(name=audience.user, can_edit=audience.can_edit)


@router.post("/password", status_code=204)
def change_password(request: Request, site: TheSite, body: PasswordChange) -> None:
    """Replace the password. All of the account's logins and tokens end."""
    name, address = user_of(request), address_of(request)
    accounts.change_password(site, name, body.password, body.new_password, address)


@router.get("/tokens", response_model=Page[Token])
def list_tokens(request: Request, site: TheSite) -> Any:
    """The account's tokens."""
    return {"items": credentials.list_tokens(site, user_of(request)), "next_url": None}


@router.post("/tokens", status_code=201)
def request_token(request: Request, site: TheSite, body: TokenRequest) -> NewToken:
    """Make a token, which may do all that its account may."""
    name, address = user_of(request), address_of(request)
    return credentials.request_token(site, name, body.label, body.password, address)


@router.delete("/tokens/{id}", status_code=204)
def revoke_token(request: Request, site: TheSite, id: int) -> None:
    """End a token."""
    credentials.revoke_token(site, user_of(request), id)
