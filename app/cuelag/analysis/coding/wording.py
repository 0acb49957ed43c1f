"""Agreement and matching, in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

from cuelag.analysis.coding.agreement import FEWEST_FOR_AN_INTERVAL, Agreement, Comparison, Figure
from cuelag.analysis.coding.matching import Matches
from cuelag.analysis.coding.model import Sample
from cuelag.analysis.wording import percent, span

# Krippendorff's threshold, below which he would draw no conclusion from the labels.
_RELIABLE_ALPHA = 0.667
_SMALLEST_P = 0.001
_NEARLY_ALL = 0.995
_NO_PERSON = "No person has given a label, so these figures are not a human validation."


def _number(value: float) -> str:
    return f"{round(value, 2) + 0:.2f}".replace("-", "−")


def figure_parts(figure: Figure | None, share: bool = False) -> tuple[str, str]:
    """A coefficient or a `share`, and its interval or ""."""
    if figure is None:
        return "–", ""
    if share:
        return percent(figure.value), span(figure.lower, figure.upper)
    bounds = [_number(bound) for bound in (figure.lower, figure.upper) if bound is not None]
    return _number(figure.value), " to ".join(bounds)


def figure_text(figure: Figure | None, share: bool = False) -> str:
    """The same, as "0.52 (0.41 to 0.63)"."""
    value, interval = figure_parts(figure, share)
    return f"{value} ({interval})" if interval else value


def p_text(p: float) -> str:
    """ "p = 0.032", or "p < 0.001"."""
    return f"p < {_SMALLEST_P}" if p < _SMALLEST_P else f"p = {p:.3f}"


def compared(comparison: Comparison) -> str:
    """Whose labels a comparison sets against whose."""
    return f"{comparison.first} with {comparison.second or 'each other'}"


def agreement_findings(agreement: Agreement) -> list[str]:
    """A sentence for each pooled comparison."""
    what = "the side" if agreement.level == "sides" else "the fine ideology"
    sentences = []
    for each in (each for each in agreement.comparisons if each.pooled and each.agreement):
        verb = "agrees" if each.first.startswith("1 ") else "agree"
        many = not each.second and each.first.split()[0] != "2"
        who = f"Any two of the {each.first}" if many else each.first
        whole = agreement.weighted and each.covered >= _NEARLY_ALL
        which = "the run's" if whole else "the labelled"
        alpha = f"; α is {figure_text(each.alpha)}" if each.alpha else ""
        sentences.append(
            f"{who} {verb} with {each.second or 'each other'} on {what} of "
            f"{figure_text(each.agreement, True)} of {which} "
            f"passages{alpha}."
        )
    return sentences


def agreement_cautions(agreement: Agreement) -> list[str]:
    """What a reader must know before quoting the pooled figures."""
    pooled, cautions = [each for each in agreement.comparisons if each.pooled], []
    if pooled and all(each.model_labelled for each in pooled):
        cautions.append(_NO_PERSON)
    for each in pooled:
        if each.passages < FEWEST_FOR_AN_INTERVAL:
            cautions.append(
                f"The figures for {compared(each)} rest on {each.passages} of the passages, which "
                "is too few for an interval."
            )
        if each.second and each.first == "1 person":
            cautions.append("With one person's labels, nothing shows how reliable the labels are.")
        if agreement.weighted and each.second and each.covered < _NEARLY_ALL:
            cautions.append(
                f"The passages labelled by {each.first} stand for only {percent(each.covered)} of "
                "the run, since some of cuelag's answers have no label yet."
            )
        if each.second and each.cannot_tell > 1 - _NEARLY_ALL:
            cautions.append(
                f"Of the answers of {each.first}, {percent(each.cannot_tell)} are “cannot tell”. "
                "The figures leave those out, and may flatter the agreement."
            )
        if not each.second and each.alpha and each.alpha.value < _RELIABLE_ALPHA:
            cautions.append(
                f"Among {each.first}, α is under {_RELIABLE_ALPHA}, the usual floor for reliable "
                "labels. Read cuelag's agreement with them beside their own with each other."
            )
    return cautions


def matching_findings(scores: Sequence[Matches]) -> list[str]:
    """A sentence for the people, and one for the models."""
    return [
        f"{each.judges} matched {percent(each.exact.share)} of the lists to the right ideology, "
        f"where chance gives {percent(each.exact.chance)} ({p_text(each.exact.p)})."
        for each in scores
        if each.pooled
    ]


def matching_cautions(sample: Sample, scores: Sequence[Matches]) -> list[str]:
    """What a reader must know before quoting the scores."""
    cautions = [_NO_PERSON] * (bool(scores) and all(each.model_labelled for each in scores))
    if unfinished := sum(not each.pooled and each.answers < len(sample.items) for each in scores):
        cautions.append(
            f"Lists are still unanswered by {unfinished} of the judges. The scores leave those "
            "out, and flatter a judge who took the easy lists first."
        )
    return cautions


def method(sample: Sample, settings: Mapping[str, Any]) -> str:
    """How a sample was made and judged, for an article."""
    if sample.task == "cues":
        return (
            f"As in Sim et al. (2013, section 2.5), judges matched {len(sample.items)} lists of up "
            f"to {settings['cues']} leading cues to the ideologies. Each saw the lists in a random "
            "order. Chance and p come from shuffling the lists against the judges' answers."
        )
    return (
        f"{len(sample.items):,} of the run's {round(sum(item.weight for item in sample.items)):,} "
        f"passages of about {settings['words']} words were drawn at random (seed "
        f"{settings['seed']}), stratified by cuelag's answer and spread over the groups. Coders "
        "saw them without their speaker, metadata, cues or that answer, and with the speakers' "
        "names hidden. Figures for the whole run weight each stratum by its size, and 95% "
        "intervals come from a bootstrap of the passages."
    )
