"""Corpora and their documents."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from cuelag.services import corpora
from cuelag.services.corpora import Filter
from cuelag.web.common import TheSite
from cuelag.web.pages.forms import Paged
from cuelag.web.pages.marking import pieces
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/corpora")


@router.get("")
def list_corpora(request: Request, site: TheSite, window: Paged) -> Response:
    return render(
        request, "corpora/list.html", corpora=corpora.list_corpora(site, window), window=window
    )


@router.get("/{name}")
def show(
    request: Request,
    site: TheSite,
    name: str,
    window: Paged,
    search: str = "",
    where: Annotated[tuple[str, ...], Query()] = (),
) -> Response:
    wanted = Filter(search, where)
    return render(
        request,
        "corpora/corpus.html",
        corpus=corpora.get_corpus(site, name),
        documents=corpora.list_documents(site, name, wanted, window),
        wanted=wanted,
        window=window,
    )


@router.post("/{name}/delete")
def delete(site: TheSite, name: str) -> Response:
    corpora.delete_corpus(site, name)
    return go_to("corpora")


@router.get("/{name}/documents/{position}")
def show_document(request: Request, site: TheSite, name: str, position: int) -> Response:
    document = corpora.get_document(site, name, position)
    return render(
        request,
        "corpora/document.html",
        corpus=corpora.get_corpus(site, name),
        document=document,
        pieces=pieces(document.text, document.left_out),
    )


@router.post("/{name}/documents/{position}/delete")
def delete_document(site: TheSite, name: str, position: int) -> Response:
    corpora.delete_document(site, name, position)
    return go_to("corpora", name)
