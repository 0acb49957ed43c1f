"""What a share link, a static site or an archive reveals of a run's documents.

Every such rule is here. `Disclosure` withholds, and only `FullDisclosure` lifts a rule, so a rule
that is added withholds from everyone until it is lifted there too.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cuelag.analysis.checks.results import Checks, Robustness, Validation
from cuelag.analysis.contrasts import Quantity
from cuelag.arrays import Flags
from cuelag.documents import Document, normalise_column
from cuelag.errors import InputError
from cuelag.exports.excerpts import CONTEXT, Excerpt, Span
from cuelag.lexicon.model import Cue, Lexicon
from cuelag.results import CueSequence, DocumentResult, GroupedRun, Run
from cuelag.settings import RunSettings
from cuelag.subsets import WITHHELD_CONDITION, Condition

UNNAMED = -1
"""Stands in a cue sequence for a cue whose words are withheld."""

_MOST_QUOTED = 0.1
# Cues in their order can spell out a speech. Pages name at most a third of its words, and no
# stretch may get more than `_NAMED_AHEAD` words ahead of that rate.
_MOST_NAMED, _NAMED_AHEAD = 1 / 3, 10
# An archive needs every cue, so it is refused if they are more than this part of all the words,
# which is near the part that is not stop words, or of one document that is more than a slogan.
_MOST_ARCHIVED, _MOST_ARCHIVED_OF_ONE, _SLOGAN_WORDS = 0.4, 2 / 3, 50
_HIDDEN_NAME = "(withheld)"
_ALIAS = re.compile(r"Speech ([0-9]{1,9})")


class Disclosure:
    """The grouping columns, too few cues to read a text by, and short contexts around some."""

    shows_documents = False
    """Whether texts and metadata may be read, or sorted by."""
    context = 40
    """The characters that an excerpt may show on either side of its cues."""

    def settings(self, settings: RunSettings) -> RunSettings:
        """A run's settings. The masked names and the conditions tell of the documents' metadata."""
        return replace(settings, mask_names=None, where=_conditions(settings.where, settings.by))

    def label(
        self, position: int, id: str, metadata: Mapping[str, str]
    ) -> tuple[str, dict[str, str]]:
        """A document's id and metadata. An id is often a title, so an alias takes its place."""
        return f"Speech {position + 1}", {}

    def group_key(self, key: Mapping[str, str], position: int) -> dict[str, str]:
        """The key of the group that holds the document at `position`. It may have that one's id."""
        return {**key, "id": self.label(position, key["id"], {})[0]} if "id" in key else dict(key)

    def resolve(self, key: str | int) -> str | int | None:
        """The position that an alias stands for. A real id finds nothing, lest it be guessed."""
        if isinstance(key, int):
            return key
        alias = _ALIAS.fullmatch(key)
        return int(alias[1]) - 1 if alias else None

    def result(
        self, position: int, result: DocumentResult, cues: Mapping[int, Cue]
    ) -> DocumentResult:
        """A document's cues and lags, with their states. `cues` has those that occur in it.

        A cue past the bound keeps its place and its state. Its length and its exact probabilities
        would tell which it is.
        """
        found = result.cues
        named = _within_bound(found, [cues[cue].term.count("_") + 1 for cue in found.cue.tolist()])
        end = np.maximum.accumulate(np.where(named, found.end, 0))
        shown = replace(
            found,
            cue=np.where(named, found.cue, UNNAMED),
            start=np.where(named, found.start, end),
            end=np.where(named, found.end, end),
            echo=np.where(named, found.echo, 0),
        )
        chances = np.where(named[:, None], result.probabilities, result.probabilities.round(2))
        id = self.label(position, result.id, {})[0]
        return replace(result, id=id, cues=shown, probabilities=chances)

    def cues_to_quote(self, spans: Sequence[Span]) -> Sequence[Span]:
        """Those of a passage's cues that its excerpt covers."""
        return spans[:1]

    def may_quote(self, excerpt: Excerpt, words_quoted: int, word_count: int) -> bool:
        """Whether to show an excerpt that brings a document's quoted words to `words_quoted`."""
        return not excerpt.left_out and words_quoted <= _MOST_QUOTED * word_count

    def lexicon(self, lexicon: Lexicon) -> Lexicon:
        """A lexicon for an archive. Its masked names and conditions tell of its references."""
        if not (settings := lexicon.learned_with):
            return lexicon
        names, where = settings.mask_names and (_HIDDEN_NAME,), _conditions(settings.where, ())
        return replace(lexicon, learned_with=replace(settings, mask_names=names, where=where))

    def archived(self, run: Run, documents: Sequence[Document]) -> tuple[Run, Sequence[Document]]:
        """A run and its documents for an archive, which needs the ids and the grouping columns."""
        _refuse_whole_texts(run.documents)
        public = {value for group in run.groups for value in group.key.values()}
        names = [name if name in public else _HIDDEN_NAME for name in run.settings.mask_names or ()]
        settings = replace(self.settings(run.settings), mask_names=tuple(dict.fromkeys(names)))
        grouped = [
            replace(d, metadata={k: v for k, v in d.metadata.items() if k in settings.by})
            for d in documents
        ]
        return replace(run, settings=settings), grouped

    def grouped(self, run: GroupedRun) -> GroupedRun:
        """A run's settings and groups. In a run by id, a group is known by its number."""
        groups = tuple(
            replace(group, key={**group.key, "id": f"Group {at + 1}"})
            if "id" in group.key
            else group
            for at, group in enumerate(run.groups)
        )
        return replace(run, settings=self.settings(run.settings), groups=groups)

    def validation(self, found: Validation, by: Sequence[str]) -> Validation:
        """The correlations. A column that does not group keeps its name and its values to itself.

        So there is no scatter of such a score: our measure would say whose each dot is.
        """
        public, points, strata = set(by) - {"id"}, found.points, found.strata
        if found.against not in public:
            found, points = replace(found, against=_HIDDEN_NAME, unread=()), ()
        if found.unit == "documents":
            points = tuple(replace(p, label=self.label(p.place, "", {})[0]) for p in points)
        elif "id" in by:
            points = tuple(replace(p, label=f"Group {p.place + 1}") for p in points)
        if found.within and found.within not in public:
            found = replace(found, within=_HIDDEN_NAME)
            points = tuple(replace(point, value="") for point in points)
            strata = tuple(
                replace(stratum, value=stratum.value and f"Value {at}")
                for at, stratum in enumerate(strata, int(bool(strata and strata[0].value)))
            )
        return replace(found, points=points, strata=strata)

    def robustness(self, found: Robustness) -> Robustness:
        """The variants, with aliases for the speeches that they drop, and no id in the question."""

        def side(quantity: Quantity) -> Quantity:
            ids = [column for column in quantity.groups if normalise_column(column) == "id"]
            return replace(quantity, groups={**quantity.groups, **dict.fromkeys(ids, _HIDDEN_NAME)})

        variants = tuple(
            replace(v, dropped=tuple(self.label(at, "", {})[0] for at in v.places) or v.dropped)
            for v in found.variants
        )
        second = side(found.second) if isinstance(found.second, Quantity) else found.second
        return replace(found, first=side(found.first), second=second, variants=variants)

    def checks(self, checks: Checks, by: Sequence[str]) -> Checks:
        """All the checks of a run that is grouped `by` these columns."""
        validations = tuple(self.validation(each, by) for each in checks.validations)
        return Checks(validations, tuple(map(self.robustness, checks.robustness)))


class FullDisclosure(Disclosure):
    """Everything: for a site's own users, and for those to whom they give the texts."""

    shows_documents = True
    context = CONTEXT

    def settings(self, settings: RunSettings) -> RunSettings:
        return settings

    def label(
        self, position: int, id: str, metadata: Mapping[str, str]
    ) -> tuple[str, dict[str, str]]:
        return id, dict(metadata)

    def resolve(self, key: str | int) -> str | int | None:
        return key

    def result(
        self, position: int, result: DocumentResult, cues: Mapping[int, Cue]
    ) -> DocumentResult:
        return result

    def cues_to_quote(self, spans: Sequence[Span]) -> Sequence[Span]:
        return spans

    def may_quote(self, excerpt: Excerpt, words_quoted: int, word_count: int) -> bool:
        return True

    def lexicon(self, lexicon: Lexicon) -> Lexicon:
        return lexicon

    def archived(self, run: Run, documents: Sequence[Document]) -> tuple[Run, Sequence[Document]]:
        return run, documents

    def grouped(self, run: GroupedRun) -> GroupedRun:
        return run

    def validation(self, found: Validation, by: Sequence[str]) -> Validation:
        return found

    def robustness(self, found: Robustness) -> Robustness:
        return found


WITHHELD, FULL = Disclosure(), FullDisclosure()


def _conditions(where: Sequence[str], by: Sequence[str]) -> tuple[str, ...]:
    """Only limits on the grouping columns show. `speaker!=X` would name someone who is absent."""

    def shown(text: str) -> bool:
        condition = text != WITHHELD_CONDITION and Condition.parse(text, by)
        return bool(condition and condition.is_bound and condition.column in set(by) - {"id"})

    kept = tuple(filter(shown, where))
    return kept + (WITHHELD_CONDITION,) * (len(kept) < len(where))


def _within_bound(cues: CueSequence, lengths: Sequence[int]) -> Flags:
    """Shape (cues,): which may be named. `lengths` has the number of words in each."""
    in_all, in_stretch = _MOST_NAMED * cues.word_count, _NAMED_AHEAD / 2
    named = np.zeros(len(lengths), np.bool_)
    for at, (lag, words) in enumerate(zip(cues.lag.tolist(), lengths, strict=True)):
        in_stretch = min(in_stretch + _MOST_NAMED * (lag + words), _NAMED_AHEAD)
        if words <= min(in_stretch, in_all):
            named[at], in_stretch, in_all = True, in_stretch - words, in_all - words
    return named


def _refuse_whole_texts(documents: Sequence[DocumentResult]) -> None:
    words = np.array([d.cues.word_count for d in documents])
    in_cues = words - [d.cues.lag.sum() + d.cues.final_lag for d in documents]
    legible = (words >= _SLOGAN_WORDS) & (in_cues > _MOST_ARCHIVED_OF_ONE * words)
    if in_cues.sum() > _MOST_ARCHIVED * words.sum():
        what = f"{in_cues.sum() / words.sum():.0%} of the documents' words"
    elif legible.any():
        at = int(legible.argmax())
        what = f"{in_cues[at] / words[at]:.0%} of the words of {documents[at].id!r}"
    else:
        return
    raise InputError(
        f"This run's cues are {what}, so an archive of them would give the text away. If you may "
        "share the texts, ask for an archive with them (--texts). If not, share the run's exports "
        "by group and by document, or use a narrower lexicon."
    )
