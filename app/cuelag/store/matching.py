"""Conditions on users' text that mean the same on SQLite and PostgreSQL."""

from typing import Any

from sqlalchemy import ColumnElement, FunctionElement, Text
from sqlalchemy.ext.compiler import compiles

from cuelag.text.searching import search_pattern


def holds(column: Any, words: str) -> ColumnElement[bool]:
    """Whether a column holds these words. LIKE would fold case by the database's own rules."""
    found: ColumnElement[bool] = column.regexp_match(search_pattern(words))
    return found


class Member(FunctionElement[str]):
    """`Member(column, key)` is the text under a key of a JSON object, or NULL."""

    type = Text()
    inherit_cache = True


@compiles(Member, "sqlite")
def _in_sqlite(member: Member, compiler: Any, **options: Any) -> str:
    """A JSON path cannot name a key that holds a quote or a backslash."""
    column, key = (compiler.process(clause, **options) for clause in member.clauses)
    return f"(SELECT pair.value FROM json_each({column}) AS pair WHERE pair.key = {key})"


@compiles(Member, "postgresql")
def _in_postgresql(member: Member, compiler: Any, **options: Any) -> str:
    column, key = (compiler.process(clause, **options) for clause in member.clauses)
    return f"({column} ->> CAST({key} AS TEXT))"


class ByCodePoint(FunctionElement[str]):
    """A text column, to sort by. PostgreSQL would otherwise go by its locale."""

    type = Text()
    inherit_cache = True


@compiles(ByCodePoint)
def _collated(sorted_by: ByCodePoint, compiler: Any, **options: Any) -> str:
    collation = "BINARY" if compiler.dialect.name == "sqlite" else '"C"'
    return f"{compiler.process(sorted_by.clauses, **options)} COLLATE {collation}"
