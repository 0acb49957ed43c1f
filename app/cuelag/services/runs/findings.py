"""What a group, a speech and a scored text all report beside their shares."""

from typing import Any

from pydantic import BaseModel

from cuelag.analysis.readings import Reading
from cuelag.results import Estimate


class Finding(BaseModel):
    """`ideological_position` is the place between the poles, if the run has positions.

    `cannot_tell` means too little signal for a side, a position or shares of the remaining time.
    `leading` names the branch that is clearly ahead of all others, if one is.
    """

    ideological_position: Estimate | None
    cannot_tell: bool
    leading: str | None


def finding_of(reading: Reading) -> dict[str, Any]:
    """The fields of a `Finding`."""
    found = (reading.position, reading.cannot_tell, reading.leading)
    return dict(zip(Finding.model_fields, found, strict=True))
