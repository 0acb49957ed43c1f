"""Tables and queries. A service opens a session, and hands it to these modules."""

from typing import Any

from sqlalchemy import URL as URL
from sqlalchemy import Select
from sqlalchemy.exc import IntegrityError as IntegrityError
from sqlalchemy.orm import Session as Session

Query = Select[*tuple[Any, ...]]
