"""A coding's results in full, for the site's own users."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from cuelag.analysis.coding import wording
from cuelag.analysis.coding.agreement import Agreement, coder_agreement, differing
from cuelag.analysis.coding.matching import Matches, score_matches
from cuelag.analysis.coding.model import Coder, CoderKind, Level, Origin, Sample
from cuelag.services.coding.codings import get_coding, load_coding
from cuelag.services.paging import EVERYTHING, Listing, Window
from cuelag.services.site import Site


class Results(BaseModel):
    """Passages have an `agreement` for each level, and lists of cues have `matches`.

    `findings` and `cautions` are sentences on the pooled figures, and `method` is for an article.
    """

    findings: list[str]
    cautions: list[str]
    method: str
    agreement: list[Agreement]
    matches: list[Matches]


class GivenLabel(BaseModel):
    """One coder's label."""

    coder: str
    kind: CoderKind
    label: str

    @property
    def title(self) -> str:
        """The coder's name, which says so if the label is a model's."""
        return Coder(self.coder, self.kind).title


class LabelledItem(BaseModel):
    """An item as coders saw it, with their labels, cuelag's `answer` and a passage's origin."""

    id: str
    text: str
    answer: str
    weight: float
    origin: Origin | None
    labels: list[GivenLabel]


def results_of(
    sample: Sample, coders: list[Coder], settings: Mapping[str, Any], weighted: bool = True
) -> Results:
    """The figures, which need no item's text."""
    levels, matches = list[Agreement](), list[Matches]()
    if sample.task == "passages":
        levels = [coder_agreement(sample, coders, level, weighted) for level in sample.levels]
        findings = [sentence for each in levels for sentence in wording.agreement_findings(each)]
        cautions = wording.agreement_cautions(levels[0])
    else:
        matches = score_matches(sample, coders)
        findings, cautions = (
            wording.matching_findings(matches),
            wording.matching_cautions(sample, matches),
        )
    notes, method = [*cautions, *sample.notes], wording.method(sample, settings)
    return Results(
        findings=findings, cautions=notes, method=method, agreement=levels, matches=matches
    )


def coding_results(site: Site, name: str, weighted: bool = True) -> Results:
    """Agreement, or the score against chance. `weighted` figures are those of the whole run."""
    return results_of(*load_coding(site, name), get_coding(site, name).settings, weighted)


def list_items(
    site: Site, name: str, differ: Level | None = None, window: Window = EVERYTHING
) -> Listing[LabelledItem]:
    """A coding's items, or only those whose labels `differ` at a level."""
    sample, coders = load_coding(site, name)
    items = differing(sample, coders, differ) if differ else list(sample.items)
    end = window.offset + (window.limit or len(items))
    shown = [
        LabelledItem(
            **vars(item),
            labels=[
                GivenLabel(coder=coder.name, kind=coder.kind, label=coder.labels[item.id])
                for coder in coders
                if item.id in coder.labels
            ],
        )
        for item in items[window.offset : end]
    ]
    return Listing(shown, end if end < len(items) else None)
