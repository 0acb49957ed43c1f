"""Who a page or an answer is for."""

from dataclasses import dataclass

from starlette.requests import Request

from cuelag.errors import NotFoundError


@dataclass(frozen=True)
class Audience:
    """What someone may see and do.

    `only_run` names the one run that a share link or a static site shows. Without `full_texts`,
    they see only the grouping columns and short contexts around the cues.
    """

    can_edit: bool = True
    only_run: str | None = None
    full_texts: bool = True
    user: str | None = None


NOBODY = Audience(can_edit=False, only_run="", full_texts=False)


def audience_of(request: Request) -> Audience:
    """The audience that the guard found. Before it has, nothing is allowed."""
    return getattr(request.state, "audience", NOBODY)


def user_of(request: Request) -> str:
    """The name of the account that makes a request."""
    if not (user := audience_of(request).user):
        raise NotFoundError("This server has no accounts. `cuelag user add NAME` makes one.")
    return user
