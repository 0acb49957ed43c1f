"""Reading held-out references as a run would, to set the scale of positions and measure errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from cuelag.arrays import Flags, Floats, Ints, bounds_of
from cuelag.clip.anchored import Model
from cuelag.clip.rounds import Round
from cuelag.inference.blocks import GroupInput, anchored_block
from cuelag.inference.emissions import make_model
from cuelag.inference.intervals import leans, positions
from cuelag.kernels import in_threads
from cuelag.learning.fits import Fit
from cuelag.learning.holdout import Split
from cuelag.learning.references import References
from cuelag.learning.terms import Candidates
from cuelag.lexicon.matching import Matches, cue_sequences, matcher
from cuelag.lexicon.model import state_rates
from cuelag.lexicon.report import BANDS, Pole, frequency_band
from cuelag.settings import RunSettings
from cuelag.text.tokens import Tokens
from cuelag.tree import Tree

UNSEEN_AUTHOR_SPREAD = 0.5
"""Where no author could be held out, one author's position is taken to vary by this much."""
_FEWEST_WORDS, _MOST_WORDS = 5000, 15_000
_MOST_SPEAKERS = 40
_POOLED_SPEAKERS, _MIXED_SPEAKERS = 50, 40
_SPEECHES, _SPEECH_WORDS = 8, 3600
_WARM_UP, _SWEEPS = Round(10), Round(25)
_LEAST_GAP = 0.1
"""Poles whose authors are closer than this cannot set a scale."""


class FoldLexicon(NamedTuple):
    """A lexicon as arrays. `effects` has shape (cues, nodes), and `frequency` (cues,)."""

    terms: list[str]
    effects: Floats
    frequency: Floats


Speaker = list[Ints]
"""Passages of one fold, as speeches."""


@dataclass(frozen=True)
class Reader:
    """Reads each passage with the `models` of the fold that did not see it.

    `node` is each passage's label, and `words` the time in which the cues had their frequencies.
    """

    references: References
    split: Split
    node: Ints
    tree: Tree
    states: Tree
    models: Sequence[FoldLexicon]
    words: float
    restart_rate: float
    _ready: dict[int, tuple[Callable[[Tokens], Matches], Model]] = field(default_factory=dict)

    def shares(self, speakers: Sequence[Speaker]) -> Floats:
        """Shape (speakers, states): mean shares, from one short chain each."""
        fold = np.array([self.split.fold[speaker[0][0]] for speaker in speakers], np.int64)
        shares = np.zeros((len(speakers), len(self.states)))
        chosen = [np.flatnonzero(fold == at) for at in range(len(self.models))]
        teams = [[speakers[at] for at in some.tolist()] for some in chosen]
        for some, found in zip(chosen, in_threads(self._read, enumerate(teams)), strict=True):
            shares[some] = found
        return shares

    def _prepared(self, fold: int) -> tuple[Callable[[Tokens], Matches], Model]:
        if fold not in self._ready:
            terms, effects, frequency = self.models[fold]
            rates = state_rates(self.tree, self.states, effects, frequency, additive=False)
            self._ready[fold] = (
                matcher(terms, self.references.tokens.vocabulary),
                make_model(self.states, rates, frequency, 1000 * frequency.sum() / self.words),
            )
        return self._ready[fold]

    def _read(self, team: tuple[int, list[Speaker]]) -> Floats:
        fold, speakers = team
        if not (speakers and self.models[fold].terms):
            return np.tile(np.eye(len(self.states))[0], (len(speakers), 1))
        speeches, bounds = (
            [s for speaker in speakers for s in speaker],
            self.references.passages.bounds,
        )
        passage = np.concatenate(speeches)
        tokens = self.references.tokens.take(bounds[passage], bounds[passage + 1])
        tokens = replace(tokens, bounds=tokens.bounds[bounds_of([len(s) for s in speeches])])
        match, model = self._prepared(fold)
        sequences = iter(cue_sequences(match(tokens), tokens))
        rng, found = np.random.default_rng(fold), []
        for speaker in speakers:
            group = GroupInput(0, {}, [(0, "", next(sequences)) for _ in speaker])
            block = anchored_block(model, self.states, self.restart_rate, RunSettings(), [group])
            state = block.advance(block.start(rng), _WARM_UP, rng)[0]
            found.append(block.advance(state, _SWEEPS, rng)[1][0].shares.mean(axis=0))
        return np.array(found)

    def passages_of(self, name: str) -> Flags:
        """The passages that are labelled with an ideology, or one below it."""
        below = np.append(self.tree.subtrees[self.tree.index(name)], False)
        return below[self.node] & self.references.original

    def speakers(self, name: str, most: int) -> list[Speaker]:
        """Held-out units of an ideology. Those with little text are pooled, and none has much."""
        passages, rng = self.references.passages, np.random.default_rng(0)
        own = np.flatnonzero(self.passages_of(name))
        unit = rng.permutation(self.split.unit.max() + 1)[self.split.unit[own]]
        document = rng.permutation(passages.document.max() + 1)[passages.document[own]]
        order = np.lexsort((document, unit))
        pooled = [np.zeros(0, np.int64) for _ in self.models]
        found: list[Ints] = []
        for texts in (
            np.split(own[order], np.flatnonzero(np.diff(unit[order])) + 1) if len(own) else ()
        ):
            fold = self.split.fold[texts[0]]
            texts = texts[: np.searchsorted(passages.words[texts].cumsum(), _MOST_WORDS) + 1]
            pooled[fold] = np.append(pooled[fold], texts)
            if passages.words[pooled[fold]].sum() >= _FEWEST_WORDS:
                found.append(pooled[fold])
                pooled[fold] = texts[:0]
            if len(found) == most:
                break
        found += [texts for texts in pooled if len(texts) and len(found) < most]
        return [np.split(s, np.flatnonzero(np.diff(passages.document[s])) + 1) for s in found]


def read_ideologies(reader: Reader, names: Sequence[str]) -> dict[str, Floats]:
    """Shape (speakers, states) for each ideology: the shares of its held-out speakers."""
    teams = [reader.speakers(name, _MOST_SPEAKERS) for name in names]
    shares = reader.shares([speaker for team in teams for speaker in team])
    return dict(zip(names, np.split(shares, bounds_of(list(map(len, teams)))[1:-1]), strict=True))


def _mixed_speakers(reader: Reader, rates: Floats) -> tuple[list[Speaker], Floats]:
    """Speakers who take each held-out passage from the last pole at a rate, or else the first.

    Also returns the last pole's true part of each one's words.
    """
    assert reader.states.poles
    sides = [reader.passages_of(reader.states.names[pole]) for pole in reader.states.poles]
    rng, words = np.random.default_rng(0), reader.references.passages.words
    a_speech = max(round(_SPEECH_WORDS / words[sides[0] | sides[1]].mean()), 1)
    pools = [
        [np.flatnonzero(side & (reader.split.fold == fold)) for side in sides]
        for fold in range(len(reader.models))
    ]
    speakers, truth = [], []
    for index, rate in enumerate(rates):
        first, last = pools[index % len(pools)]
        # Drawing the same few passages again and again would only seem to add evidence.
        if size := min(len(first), len(last), _SPEECHES * a_speech):
            from_last = rng.random(size) < rate
            drawn = np.where(
                from_last, *(rng.choice(p, size, replace=False) for p in (last, first))
            )
            speakers.append(np.split(drawn, range(a_speech, size, a_speech)))
            truth.append(words[drawn] @ from_last / words[drawn].sum())
    return speakers, np.array(truth)


def find_poles(
    reader: Reader, readings: dict[str, Floats]
) -> tuple[tuple[Pole, Pole] | None, float | None]:
    """Where each pole's held-out passages lie, taken together, and the mean error on mixtures.

    Both are None unless both poles have passages, and they lie apart. A pole's error is that of
    having these authors and not others.
    """
    names = [reader.states.names[pole] for pole in reader.states.poles or ()]
    if not (names and all(len(readings.get(name, ())) for name in names)):
        return None, None
    rates = np.append(np.repeat([0.0, 1.0], _POOLED_SPEAKERS), np.linspace(0, 1, _MIXED_SPEAKERS))
    speakers, truth = _mixed_speakers(reader, rates)
    if not speakers:
        return None, None
    lean = leans(reader.states, reader.shares(speakers))
    low, high = (lean[truth == end].mean() for end in (0, 1))
    if high - low < _LEAST_GAP:
        return None, None

    def pole(name: str, middle: float) -> Pole:
        references, own = reader.references, reader.passages_of(name)
        owner = references.owner[references.passages.document[own]]
        words = np.bincount(owner, references.passages.words[own])
        spread = leans(reader.states, readings[name]).std()
        if reader.split.kind == "passages":
            spread = np.hypot(spread, UNSEEN_AUTHOR_SPREAD * (high - low) / 2)
        error = spread * np.sqrt(words @ words) / words.sum()
        return Pole(round(float(middle), 4), round(float(error), 4))

    poles = pole(names[0], low), pole(names[1], high)
    missed = np.abs((1 + positions(lean, poles)) / 2 - truth)[(truth > 0) & (truth < 1)]
    return poles, float(missed.mean()) if len(missed) else None


def held_out_rates(candidates: Candidates, split: Split, fit: Fit, used: Flags) -> Floats:
    """For each `frequency_band`, how common its cues are in new passages, over the references'.

    A phrase that a small corpus has twice is far rarer than that elsewhere. Without this, new
    texts would seem to have too few cues to be on the subject.
    """
    words, found = candidates.references.passages.words, np.ones((2, BANDS))
    for fold, (terms, _) in enumerate(fit.folds):
        sets = np.array([used & (split.fold == fold), used & (split.fold != fold)], np.float32)
        held, seen = sets @ candidates.matched(terms)
        expected = seen * (sets[0] @ words) / max(sets[1] @ words, 1)
        found += [np.bincount(frequency_band(seen), each, BANDS) for each in (held, expected)]
    result: Floats = np.minimum(found[0] / found[1], 1)
    return result


def cue_errors(fit: Fit, frequency: Floats) -> tuple[float, ...]:
    """A jackknife over the folds, pooled by the `frequency` of the final weights' terms."""
    terms, final = fit.final
    folds = np.zeros((len(fit.folds), *final.shape))
    for at, (held, values) in enumerate(fit.folds):
        _, ours, theirs = np.intersect1d(terms, held, return_indices=True)
        folds[at, ours] = values[theirs]
    band = frequency_band(frequency)
    variance, size = (len(folds) - 1) * folds.var(axis=0).sum(axis=1), (final**2).sum(axis=1)
    pooled = [np.bincount(band, each, BANDS) + each.mean() for each in (variance, size)]
    return tuple(np.sqrt(pooled[0] / pooled[1]).round(4).tolist())
