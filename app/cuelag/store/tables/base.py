"""What all the tables share."""

from typing import Annotated, Any, ClassVar

from sqlalchemy import (
    JSON,
    Double,
    ForeignKey,
    LargeBinary,
    MetaData,
    Text,
)
from sqlalchemy.orm import DeclarativeBase, mapped_column

from cuelag.store.clock import Now

Key = Annotated[int, mapped_column(primary_key=True)]
Position = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]
Created = Annotated[float, mapped_column(default=Now())]
Blob = Annotated[bytes, mapped_column(LargeBinary)]

# SQLite would hand a deleted row's id to the next, and caches and links go by id.
LASTING_IDS = {"sqlite_autoincrement": True}


def part_of(column: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), **options)


class Base(DeclarativeBase):
    """Constraints are named, so that migrations can refer to them."""

    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        float: Double,
        dict[str, Any]: JSON,
        list[Any]: JSON,
    }
