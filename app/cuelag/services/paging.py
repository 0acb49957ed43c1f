"""What the edges need to ask for a long list, a page at a time."""

from datetime import UTC, datetime

from cuelag.store.paging import EVERYTHING as EVERYTHING
from cuelag.store.paging import Listing as Listing
from cuelag.store.paging import Window as Window


def moment(seconds: float) -> datetime:
    """A stored time."""
    return datetime.fromtimestamp(round(seconds, 3), UTC)
