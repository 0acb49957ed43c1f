"""A tree as YAML, beside its drawing."""

from functools import partial

from fastapi import APIRouter, Request, Response

from cuelag.services.lexicons.trees import read_tree
from cuelag.web.charts.trees import tree_chart
from cuelag.web.pages.forms import attempt
from cuelag.web.rendering import render

router = APIRouter()


@router.get("/tree")
def edit_tree(request: Request, tree_yaml: str = "") -> Response:
    """The other fields of the query belong to the form that led here, and go back to it."""
    page = partial(render, request, "lexicons/tree.html", form=request.query_params)

    def draw() -> Response:
        tree = read_tree(tree_yaml)
        source = tree_yaml.strip() or tree.to_yaml()
        return page(source=source, error="", drawn=tree_chart(tree))

    def refuse(status: int, error: str) -> Response:
        return page(status, source=tree_yaml, error=error, drawn=None)

    return attempt(draw, refuse)
