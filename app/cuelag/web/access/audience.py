"""Who a page or an answer is for."""

from dataclasses import dataclass

from starlette.requests import Request

from cuelag.errors import NotFoundError


@dataclass(frozen=True)
class Audience:
    """What someone may see and do.

    `only_run` names the one run that a share link or a static site shows. Without `full_texts`,
    they get a site that withholds the documents, as `exports.disclosure` describes.
    """

    can_edit: bool = False
    only_run: str | None = None
    full_texts: bool = False
    user: str | None = None


NOBODY = Audience(only_run="")
OWNER = Audience(can_edit=True, full_texts=True)


def audience_of(request: Request) -> Audience:
    """The audience that the guard set, or else one that may see and do nothing."""
    return getattr(request.state, "audience", NOBODY)


def user_of(request: Request) -> str:
    """The name of the account that makes a request."""
    if not (user := audience_of(request).user):
        raise NotFoundError("This server has no accounts. `cuelag user add NAME` makes one.")
    return user
