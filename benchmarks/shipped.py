"""Rebuild the shipped lexicon from the references. docs/validation.md describes their files."""

import argparse
import gzip
from importlib.resources import files
from pathlib import Path

from benchmarks import corpora
from cuelag import LearnSettings, learn, load_issues, load_seeds
from cuelag.lexicon.formats import write_lexicon

FILES = ("congress-train", "congress-test", "recent-train", "recent-test", "opinion")
# One side's press offices favour these, but a reader would not call them political.
EXCLUDED = (
    "etc",
    "vs",
    "via",
    "office hours",
    "mobile office",
    "look forward",
    "make sure",
    "urge",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    data = parser.parse_args().data
    documents = [document for name in FILES for document in corpora.load(data, name)]
    settings = LearnSettings(exclude=EXCLUDED)
    seeds, issues = load_seeds("us-congress"), load_issues("us")
    lexicon = learn(documents, corpora.TREE, settings, seeds=seeds, issues=issues)
    content = gzip.compress("".join(write_lexicon(lexicon)).encode(), mtime=0)
    Path(files("cuelag") / "data" / "us-congress.csv.gz").write_bytes(content)


if __name__ == "__main__":
    main()
