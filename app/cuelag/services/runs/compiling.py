"""Compiling the kernels of a run before anyone waits for them."""

import logging

from cuelag.documents import Document
from cuelag.inference.infer import infer
from cuelag.kernels import is_cached
from cuelag.lexicon.formats import load_lexicon
from cuelag.lexicon.shipped import SHIPPED
from cuelag.settings import RunSettings

log = logging.getLogger(__name__)


def compile_once() -> None:
    """After an install, make a tiny run, while the user is still choosing files."""
    if is_cached("clip"):
        return
    lexicon = load_lexicon(SHIPPED)
    text = ". ".join(cue.phrase for cue in lexicon.cues[:20])
    infer([Document("first", text)], lexicon, RunSettings(max_sweeps=400))
    log.info("The sampler is compiled.")
