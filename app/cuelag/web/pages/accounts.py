"""Logging in and out, and one's own password and tokens."""

import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from cuelag.errors import InputError
from cuelag.services.accounts import accounts, credentials
from cuelag.services.site import Site
from cuelag.web.access import cookies
from cuelag.web.access.audience import audience_of, user_of
from cuelag.web.access.origins import address_of
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Submitted, Typed, attempt, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter()


def _redirect_after_login(form: Typed) -> Response:
    """Go to the page that asked for a login, if it is on this site."""
    wanted = typed_text(form, "next")
    return RedirectResponse(wanted if re.fullmatch(r"/(?![/\\])[!-~]*", wanted) else "/", 303)


def _login_page(request: Request, form: Typed, status: int = 200, error: str = "") -> Response:
    return render(request, "accounts/login.html", status, form=form, error=error)


@router.get("/login")
def login_form(request: Request) -> Response:
    if audience_of(request).only_run is None:
        return _redirect_after_login(request.query_params)
    return _login_page(request, request.query_params)


@router.post("/login")
def log_in(request: Request, site: TheSite, form: Submitted) -> Response:
    def submit() -> Response:
        name, password = typed_text(form, "name"), typed_text(form, "password")
        secret = credentials.log_in(site, name, password, address_of(request))
        cookies.keep_login(request, response := _redirect_after_login(form), secret)
        return response

    return attempt(submit, lambda *why: _login_page(request, form, *why))


@router.post("/logout")
def log_out(request: Request, site: TheSite) -> Response:
    if secret := request.cookies.get(cookies.LOGIN):
        credentials.log_out(site, secret)
    response = go_to("login")
    for name in (cookies.LOGIN, cookies.LINKS):
        response.delete_cookie(name)
    return response


def _account_page(
    request: Request, site: Site, status: int = 200, error: str = "", made: str = ""
) -> Response:
    tokens = credentials.list_tokens(site, user_of(request))
    values = {"tokens": tokens, "made": made, "shortest": accounts.MIN_PASSWORD}
    return render(request, "accounts/account.html", status, error=error, **values)


@router.get("/account")
def show_account(request: Request, site: TheSite) -> Response:
    return cookies.shown_once(request, lambda new: _account_page(request, site, made=new))


@router.post("/account/password")
def change_password(request: Request, site: TheSite, form: Submitted) -> Response:
    def submit() -> Response:
        old, new = typed_text(form, "password"), typed_text(form, "new_password")
        if new != typed_text(form, "again"):
            raise InputError("The two copies of the new password differ.")
        accounts.change_password(site, user_of(request), old, new, address_of(request))
        return go_to("login", changed=1)

    return attempt(submit, lambda *why: _account_page(request, site, *why))


@router.post("/account/tokens")
def request_token(request: Request, site: TheSite, form: Submitted) -> Response:
    def submit() -> Response:
        typed = typed_text(form, "label"), typed_text(form, "password")
        made = credentials.request_token(site, user_of(request), *typed, address_of(request))
        return cookies.hand_over(request, go_to("account"), made.token)

    return attempt(submit, lambda *why: _account_page(request, site, *why))


@router.post("/account/tokens/{token_id}/delete")
def revoke_token(request: Request, site: TheSite, token_id: int) -> Response:
    credentials.revoke_token(site, user_of(request), token_id)
    return go_to("account")
