"""Fill Numba's cache once, so that the test processes do not each compile the same kernels."""

from cuelag import RunSettings, Tree, infer, learn
from support import texts

if __name__ == "__main__":
    learn(texts.references(authors=4), Tree.preset("us-2013"))
    for emissions in ("anchored", "paper"):
        settings = RunSettings(emissions=emissions, chains=1, max_sweeps=400)
        infer(texts.campaign(speeches=1), texts.word_list(), settings)
