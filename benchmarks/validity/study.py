"""The corpora and lexicons that the tests share."""

from functools import cache, cached_property
from itertools import chain

from benchmarks import corpora
from benchmarks.validity import fitted
from cuelag import Learner, LearnSettings, load_issues, load_lexicon, load_seeds
from cuelag.lexicon.formats import write_lexicon


class Study:
    """`development` is the quarter of the training authors that stands in for the test files."""

    def __init__(self, data, development=None, lexicons=None, shipped=False):
        self.development, self.lexicons, self.shipped = development, lexicons, shipped
        self.load = cache(lambda name: corpora.load(data, name))
        self.congress = cache(self._congress)

    def split(self, name):
        """The training and the test documents of `congress` or `recent`."""
        if self.development is None:
            return self.load(f"{name}-train"), self.load(f"{name}-test")
        return corpora.development_split(self.load(f"{name}-train"), self.development)

    @cached_property
    def references(self):
        return [*self.split("congress")[0], *self.split("recent")[0], *self.load("opinion")]

    @cached_property
    def learner(self):
        return Learner(self.references)

    def _kept(self, name, learn):
        """A lexicon, from the folder of those already learned if there is one."""
        if not self.lexicons:
            return learn()
        path = self.lexicons / f"{name}{'' if self.development is None else self.development}.csv"
        if not path.exists():
            path.write_text("".join(write_lexicon(learn())), "utf-8", newline="")
        return load_lexicon(path)

    def _congress(self, **settings):
        """Learned from the labels of congress-train."""
        learner = Learner(self.split("congress")[0], LearnSettings(**settings))
        name = "-".join(["congress", *map(str, chain(*settings.items()))])
        return self._kept(name, lambda: learner.learn(corpora.TREE))

    @cached_property
    def lexicon(self):
        """Learned as the shipped one is, but from the training files alone."""
        seeds, issues = load_seeds("us-congress"), load_issues("us")
        return self._kept("seeded", lambda: self.learner.learn(corpora.TREE, seeds, issues=issues))

    @cached_property
    def outside_lexicon(self):
        """For texts that are in none of the references, which the shipped lexicon can read too."""
        return load_lexicon("us-congress") if self.shipped else self.lexicon

    @cached_property
    def classifier(self):
        """The TF-IDF baseline for `lexicon`."""
        return fitted.classifier(self.references, on_windows=False)
