"""Blind codings, and the routes of a coder's link."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel

from cuelag.analysis.coding.model import CoderKind, Level
from cuelag.services.coding import coders, codings, drawing, labelling, results, sheets
from cuelag.services.coding.coders import CoderEntry, CoderRequest
from cuelag.services.coding.codings import CodingDetail, CodingEntry
from cuelag.services.coding.drawing import ListsRequest, SampleRequest
from cuelag.services.coding.labelling import Work
from cuelag.services.coding.results import LabelledItem, Results
from cuelag.services.coding.sheets import LabelImport, Sheet
from cuelag.services.jobs.jobs import Job
from cuelag.services.runs.exports import MEDIA_TYPES
from cuelag.web.access.coders import TheCoder, link_address
from cuelag.web.api.paging import Page, Paging
from cuelag.web.common import TheSite, download, small_source

router = APIRouter(tags=["blind coding"])


class LinkedCoder(CoderEntry):
    """`url` is shown only this once. Its last part is the `secret` of the routes under /code."""

    url: str


class ReferencesRequest(BaseModel, extra="forbid"):
    """The corpus to make, and whether from people's labels or from models'."""

    corpus: str
    by: CoderKind = "person"


class Label(BaseModel, extra="forbid"):
    """One of the `choices`."""

    label: str


@router.post("/samples", status_code=202)
def start_sample(site: TheSite, body: SampleRequest) -> Job:
    """Start drawing a run's passages for coders to label. The job makes a coding."""
    return drawing.start_sample(site, body)


@router.post("/cue-lists", status_code=201)
def make_lists(site: TheSite, body: ListsRequest) -> CodingDetail:
    """Make a coding in which judges match a lexicon's lists of cues to its ideologies."""
    return drawing.make_lists(site, body)


@router.get("/codings", response_model=Page[CodingEntry])
def list_codings(site: TheSite, paging: Paging) -> Any:
    """The codings, newest first."""
    return paging.page(codings.list_codings(site, paging.window))


@router.get("/codings/{name}")
def get_coding(site: TheSite, name: str) -> CodingDetail:
    """A coding's settings and codebook."""
    return codings.get_coding(site, name)


@router.delete("/codings/{name}", status_code=204)
def delete_coding(site: TheSite, name: str, with_labels: bool = False) -> None:
    """Delete a coding. One that has labels is kept, unless `with_labels` is true."""
    codings.delete_coding(site, name, with_labels)


@router.get("/codings/{name}/results")
def coding_results(site: TheSite, name: str, weighted: bool = True) -> Results:
    """Agreement, or the score against chance. `weighted` figures are those of the whole run."""
    return results.coding_results(site, name, weighted)


@router.get("/codings/{name}/items", response_model=Page[LabelledItem])
def list_items(site: TheSite, name: str, paging: Paging, differ: Level | None = None) -> Any:
    """The passages or lists with their labels: all, or those that `differ` at a level."""
    return paging.page(results.list_items(site, name, differ, paging.window))


@router.get("/codings/{name}/sheets/{file}")
def export_sheet(site: TheSite, name: str, file: Sheet) -> Response:
    """All the labels, or a blind sheet. That one's name does not give the coding's away."""
    called = file if file.startswith("blind") else f"{name}-{file}"
    return download(sheets.export_sheet(site, name, file), called, MEDIA_TYPES[file.split(".")[1]])


@router.post("/codings/{name}/labels")
def import_labels(
    site: TheSite,
    name: str,
    file: UploadFile,
    coder: Annotated[str, Form()] = "",
    by: Annotated[CoderKind | None, Form()] = None,
    replace: Annotated[bool, Form()] = False,
) -> LabelImport:
    """Store a sheet's labels, all or none. `coder` and `by` say what the sheet does not."""
    return sheets.import_labels(site, name, small_source(file), coder, by, replace)


@router.post("/codings/{name}/references", status_code=202)
def start_references(site: TheSite, name: str, body: ReferencesRequest) -> Job:
    """Start making a corpus of the labelled passages, from which to learn a lexicon."""
    return sheets.start_references(site, name, body.corpus, body.by)


@router.get("/codings/{name}/coders", response_model=Page[CoderEntry])
def list_coders(site: TheSite, name: str) -> Any:
    """A coding's coders, and how far each has come."""
    return {"items": coders.list_coders(site, name), "next_url": None}


@router.post("/codings/{name}/coders", status_code=201)
def add_coder(request: Request, site: TheSite, name: str, body: CoderRequest) -> LinkedCoder:
    """Add a coder, with a link that opens its own work and nothing else."""
    coder, secret = coders.add_coder(site, name, body)
    return LinkedCoder(**dict(coder), url=link_address(request, secret))


@router.delete("/codings/{name}/coders/{coder}", status_code=204)
def remove_coder(site: TheSite, name: str, coder: str, with_labels: bool = False) -> None:
    """Delete a coder. One that has labels is kept, unless `with_labels` is true."""
    coders.remove_coder(site, name, coder, with_labels)


@router.post("/codings/{name}/coders/{coder}/link", status_code=201)
def replace_link(request: Request, site: TheSite, name: str, coder: str) -> LinkedCoder:
    """Give a coder a new link, and close any earlier one."""
    entry, secret = coders.replace_link(site, name, coder)
    return LinkedCoder(**dict(entry), url=link_address(request, secret))


@router.delete("/codings/{name}/coders/{coder}/link", status_code=204)
def revoke_link(site: TheSite, name: str, coder: str) -> None:
    """Close a coder's link. The labels stay."""
    coders.revoke_link(site, name, coder)


@router.get("/code/{secret}")
def get_work(coder: TheCoder, item: str = "") -> Work:
    """A coder's next item, or the one with this id. The secret is the only login needed."""
    return labelling.get_work(*coder, item)


@router.put("/code/{secret}/labels/{item}")
def give_label(coder: TheCoder, item: str, body: Label) -> Work:
    """Label an item, and get the next."""
    labelling.give_label(*coder, item, body.label)
    return labelling.get_work(*coder)


@router.delete("/code/{secret}/labels/{item}", status_code=204)
def remove_label(coder: TheCoder, item: str) -> None:
    """Take a label back."""
    labelling.remove_label(*coder, item)
