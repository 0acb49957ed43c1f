"""Ideology trees."""

from typing import Annotated

from fastapi import APIRouter, Query

from cuelag.services.lexicons.trees import read_tree
from cuelag.tree import Tree

router = APIRouter(tags=["lexicons"])


@router.get("/tree")
def check_tree(source: Annotated[str, Query(description="Nested YAML.")] = "") -> Tree:
    """Check a tree, and list its ideologies depth first. With no source, it is the paper's."""
    return read_tree(source)
