"""Lists: `items`, and the address of the next page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import quote

from fastapi import Depends, Query, Request
from pydantic import BaseModel

from cuelag.services.paging import Listing, Window
from cuelag.web.common import Offset

T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    """Part of a list. `next_url` is null on the last page."""

    items: Sequence[T]
    next_url: str | None


@dataclass
class Pager:
    """The window that a request asks for."""

    request: Request
    offset: Offset = 0
    limit: Annotated[int, Query(ge=1, le=1000, description="The most items to return.")] = 200

    @property
    def window(self) -> Window:
        """For a service."""
        return Window(self.offset, self.limit)

    def page(self, found: Listing[Any], **more: Any) -> dict[str, Any]:
        """A service's answer as a `Page`."""
        here = self.request.base_url.replace(
            path=quote(self.request.scope["path"]),
            query=self.request.scope["query_string"].decode(),
        )
        following = found.next_offset and str(here.include_query_params(offset=found.next_offset))
        return {"items": found.items, "next_url": following, **more}


Paging = Annotated[Pager, Depends()]
