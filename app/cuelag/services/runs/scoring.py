"""Scoring one more text as a finished run would, without storing anything."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cuelag.analysis.readings import Reading
from cuelag.documents import Document
from cuelag.errors import CuelagError, InputError, LimitError
from cuelag.results import GroupResult, Share
from cuelag.services.corpora.imports import pasted
from cuelag.services.lexicons.lexicons import load_lexicon, only_one
from cuelag.services.runs.findings import Finding, finding_of
from cuelag.services.runs.runs import get_run
from cuelag.services.runs.speeches import Path, path_view
from cuelag.services.site import Site
from cuelag.settings import RunSettings

MAX_SCORED_WORDS = 100_000


class Score(Finding):
    """A text's shares with 95% intervals, and its path. Offsets count characters of `text`."""

    converged: bool
    word_count: int
    notes: list[str]
    shares: tuple[Share, ...]
    remaining: tuple[Share, ...]
    path: Path
    text: str
    left_out: list[tuple[int, int]]


def score_text(site: Site, run: str, text: str) -> tuple[Score, GroupResult]:
    """Sample a pasted text as a group of its own, with the run's lexicon and settings."""
    if not text.strip():
        raise InputError("Paste the text that you want to score.")
    return score_texts(site, run, pasted(text))


def score_texts(site: Site, run: str, texts: Sequence[Document]) -> tuple[Score, GroupResult]:
    """As `score_text`, for a document that has been read already."""
    from cuelag.inference.infer import infer  # Only scoring should pay for importing Numba.

    stored, document = get_run(site, run), only_one(texts)
    if stored.settings.emissions == "paper":
        raise InputError(
            f"The run {run!r} has `paper` emissions, which each speaker's own speeches redefine, "
            "so a new text has nothing fixed to be scored by. Use a run with anchored emissions."
        )
    if (words := len(document.text.split())) > MAX_SCORED_WORDS:
        raise LimitError(
            f"The text has {words:,} words, and the limit for scoring is {MAX_SCORED_WORDS:,}. "
            "Import it into a corpus, and start a run."
        )
    # Someone is waiting, so the run's own budget, which may be hours, is not inherited.
    budget = {name: getattr(RunSettings, name) for name in ("schedule", "chains", "max_sweeps")}
    lexicon = load_lexicon(site, stored.lexicon)
    made = infer([document], lexicon, replace(stored.settings, by=(), where=(), **budget))
    (group,), (result,) = made.groups, made.documents
    cues = {at: lexicon.cues[at] for at in result.cues.cue.tolist()}
    score = Score(
        converged=group.converged,
        word_count=group.word_count,
        notes=list(made.notes),
        shares=group.shares,
        remaining=group.remaining,
        path=path_view(result, made, cues, group.converged),
        text=document.text,
        left_out=list(document.left_out),
        **finding_of(Reading.of_group(group, made.states)),
    )
    return score, group


def warm_up(site: Site, run: str) -> None:
    """Load the lexicon and the compiled sampler while the user is still pasting."""
    with suppress(CuelagError):
        cues = load_lexicon(site, get_run(site, run).lexicon).cues[:20]
        score_texts(site, run, [Document("warm-up", ". ".join(cue.phrase for cue in cues))])
