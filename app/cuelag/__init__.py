"""Measure which ideologies a political speech draws on.

The library's main names are here. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cuelag.analysis.carriers import find_carriers as find_carriers
    from cuelag.analysis.checks.robustness import robustness as robustness
    from cuelag.analysis.checks.validation import validate as validate
    from cuelag.analysis.coding.agreement import coder_agreement as coder_agreement
    from cuelag.analysis.coding.agreement import differing as differing
    from cuelag.analysis.coding.matching import cue_lists as cue_lists
    from cuelag.analysis.coding.matching import score_matches as score_matches
    from cuelag.analysis.coding.model import Coder as Coder
    from cuelag.analysis.coding.references import labelled_references as labelled_references
    from cuelag.analysis.coding.sampling import sample_passages as sample_passages
    from cuelag.analysis.coding.settings import ListSettings as ListSettings
    from cuelag.analysis.coding.settings import SampleSettings as SampleSettings
    from cuelag.analysis.coding.sheets import read_labels as read_labels
    from cuelag.analysis.contrasts import Quantity as Quantity
    from cuelag.analysis.contrasts import contrast as contrast
    from cuelag.analysis.hypotheses import judge as judge
    from cuelag.analysis.hypotheses import parse_hypotheses as parse_hypotheses
    from cuelag.analysis.issues import issue_map as issue_map
    from cuelag.analysis.moves import explain_move as explain_move
    from cuelag.analysis.readings import Reading as Reading
    from cuelag.analysis.series.lines import over_time as over_time
    from cuelag.analysis.stretches import find_stretches as find_stretches
    from cuelag.documents import Document as Document
    from cuelag.exports.appendix import appendix as appendix
    from cuelag.exports.coding import blind_sheet as blind_sheet
    from cuelag.exports.coding import label_table as label_table
    from cuelag.exports.issues import issue_table as issue_table
    from cuelag.exports.series import over_time_table as over_time_table
    from cuelag.exports.tables import document_table as document_table
    from cuelag.exports.tables import group_table as group_table
    from cuelag.exports.tables import position_table as position_table
    from cuelag.inference.infer import find_cues as find_cues
    from cuelag.inference.infer import infer as infer
    from cuelag.issues import Issues as Issues
    from cuelag.learning.learn import Learner as Learner
    from cuelag.learning.learn import learn as learn
    from cuelag.lexicon.formats import load_lexicon as load_lexicon
    from cuelag.lexicon.formats import load_seeds as load_seeds
    from cuelag.lexicon.formats.issues import load_issues as load_issues
    from cuelag.lexicon.model import Lexicon as Lexicon
    from cuelag.lexicon.seeds import Seeds as Seeds
    from cuelag.readers import read_documents as read_documents
    from cuelag.results import Run as Run
    from cuelag.settings import LearnSettings as LearnSettings
    from cuelag.settings import OverTimeSettings as OverTimeSettings
    from cuelag.settings import RunSettings as RunSettings
    from cuelag.settings import TextSettings as TextSettings
    from cuelag.subsets import subset as subset
    from cuelag.tree import Tree as Tree

__version__ = "0.3.0"

_MODULES = {
    "analysis.checks.robustness": ("robustness",),
    "analysis.checks.validation": ("validate",),
    "analysis.coding.agreement": ("coder_agreement", "differing"),
    "analysis.coding.matching": ("cue_lists", "score_matches"),
    "analysis.coding.model": ("Coder",),
    "analysis.coding.references": ("labelled_references",),
    "analysis.coding.sampling": ("sample_passages",),
    "analysis.coding.settings": ("ListSettings", "SampleSettings"),
    "analysis.coding.sheets": ("read_labels",),
    "exports.coding": ("blind_sheet", "label_table"),
    "analysis.contrasts": ("Quantity", "contrast"),
    "analysis.hypotheses": ("judge", "parse_hypotheses"),
    "analysis.issues": ("issue_map",),
    "analysis.moves": ("explain_move",),
    "issues": ("Issues",),
    "lexicon.formats.issues": ("load_issues",),
    "analysis.carriers": ("find_carriers",),
    "exports.issues": ("issue_table",),
    "analysis.readings": ("Reading",),
    "analysis.series.lines": ("over_time",),
    "analysis.stretches": ("find_stretches",),
    "documents": ("Document",),
    "exports.appendix": ("appendix",),
    "exports.series": ("over_time_table",),
    "exports.tables": ("document_table", "group_table", "position_table"),
    "lexicon.formats": ("load_lexicon", "load_seeds"),
    "inference.infer": ("find_cues", "infer"),
    "learning.learn": ("Learner", "learn"),
    "lexicon.model": ("Lexicon",),
    "lexicon.seeds": ("Seeds",),
    "readers": ("read_documents",),
    "results": ("Run",),
    "settings": ("LearnSettings", "OverTimeSettings", "RunSettings", "TextSettings"),
    "subsets": ("subset",),
    "tree": ("Tree",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cuelag' has no attribute {name!r}")
    return getattr(import_module(f"cuelag.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
