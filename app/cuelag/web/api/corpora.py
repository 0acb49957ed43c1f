"""Corpora and documents."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel

from cuelag.services.corpora import corpora, subsets
from cuelag.services.corpora.corpora import Corpus, Filter, StoredDocument
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import TheSite

router = APIRouter(prefix="/corpora", tags=["corpora"])


class NewCorpus(BaseModel, extra="forbid"):
    """An empty corpus to create."""

    name: str
    language: str = "en"


@router.post("", status_code=201)
def create_corpus(site: TheSite, body: NewCorpus) -> Corpus:
    """Create an empty corpus."""
    return corpora.create_corpus(site, body.name, body.language)


@router.get("", response_model=Page[Corpus])
def list_corpora(site: TheSite, paging: Paging) -> Any:
    """The corpora, newest first."""
    return paging.page(corpora.list_corpora(site, paging.window))


@router.get("/{name}")
def get_corpus(site: TheSite, name: str) -> Corpus:
    """A corpus."""
    return corpora.get_corpus(site, name)


@router.delete("/{name}", status_code=204)
def delete_corpus(site: TheSite, name: str) -> None:
    """Delete a corpus that no run uses."""
    corpora.delete_corpus(site, name)


@router.get("/{name}/documents", response_model=Page[StoredDocument])
def list_documents(
    site: TheSite,
    name: str,
    paging: Paging,
    search: str = "",
    where: Annotated[tuple[str, ...], Query(description="Filters, each `column=value`.")] = (),
) -> Any:
    """A corpus's documents, with their texts."""
    return paging.page(corpora.list_documents(site, name, Filter(search, where), paging.window))


@router.get("/{name}/subset")
def count_subset(
    site: TheSite,
    name: str,
    where: Annotated[tuple[str, ...], Query(description="Conditions, such as `year<=1979`.")] = (),
) -> subsets.Subset:
    """How many documents and words a run or a lexicon with these conditions would read."""
    return subsets.count_subset(site, name, where)


@router.get("/{name}/documents/{id:path}")
def get_document(site: TheSite, name: str, id: str) -> StoredDocument:
    """A document."""
    return corpora.get_document(site, name, id)
