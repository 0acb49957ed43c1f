"""Slowing down the guessing of passwords. The count is in SQL, so all servers share it."""

import math
from ipaddress import IPv6Address, ip_address, ip_network

from cuelag.errors import CuelagError
from cuelag.services.accounts.digests import digest_of
from cuelag.services.site import Site
from cuelag.store import Session, accounts
from cuelag.store.database import take_turns
from cuelag.store.tables import LoginAttemptRow

WINDOW_SECONDS = 15 * 60
# One address cannot reach the limit for a name, and so cannot lock its owner out.
PER_NAME_AND_ADDRESS, PER_ADDRESS, PER_NAME = 5, 50, 50


class ThrottledError(CuelagError):
    """There have been too many wrong passwords."""

    def __init__(self, seconds: float) -> None:
        self.seconds = max(math.ceil(seconds), 1)
        super().__init__(f"Too many wrong passwords. Try again in {math.ceil(seconds / 60)} min.")


def count_attempt(site: Site, name: str, address: str) -> None:
    """Count an attempt before it is checked, so that attempts made at once all count."""
    who, where = {"name_digest": digest_of(name)}, {"address": _network(address)}
    limits = ((who | where, PER_NAME_AND_ADDRESS), (where, PER_ADDRESS), (who, PER_NAME))
    with site.database.writing() as session:
        take_turns(session, "login")
        accounts.expire_attempts(session, WINDOW_SECONDS)
        for same, limit in limits:
            if (age := accounts.age_of_attempt(session, limit, **same)) is not None:
                raise ThrottledError(WINDOW_SECONDS - age)
        session.add(LoginAttemptRow(**who, **where))


def clear_attempts(session: Session, name: str, address: str | None = None) -> None:
    """Forget the attempts on a name, from one address or from all."""
    where = {} if address is None else {"address": _network(address)}
    accounts.remove_attempts(session, name_digest=digest_of(name), **where)


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or ip_network((int(parsed), 64), strict=False))
    return str(parsed)
