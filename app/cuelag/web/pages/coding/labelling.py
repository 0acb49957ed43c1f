"""A coder's page."""

from fastapi import APIRouter, Request, Response

from cuelag.services.coding import labelling
from cuelag.web.access.coders import TheCoder
from cuelag.web.pages.forms import Submitted, typed_text
from cuelag.web.rendering import go_to, render

router = APIRouter(prefix="/code/{secret}")


@router.get("")
def show(request: Request, coder: TheCoder, secret: str, item: str = "") -> Response:
    work = labelling.get_work(*coder, item)
    return render(request, "coding/label.html", work=work, secret=secret)


@router.post("")
def answer(coder: TheCoder, secret: str, form: Submitted) -> Response:
    """Give a label or take one back. The next page is sent only once that is stored."""
    if undone := typed_text(form, "undo"):
        labelling.remove_label(*coder, undone)
    else:
        labelling.give_label(*coder, typed_text(form, "item"), typed_text(form, "label"))
    return go_to("code", secret, item=undone)
