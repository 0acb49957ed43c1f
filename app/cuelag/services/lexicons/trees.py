"""Trees that are being written."""

from cuelag.services.requests import DEFAULT_TREE
from cuelag.tree import Tree


def read_tree(source: str) -> Tree:
    """The tree that some YAML describes or, where there is none yet, the paper's to start from."""
    return Tree.from_yaml(source) if source.strip() else Tree.preset(DEFAULT_TREE)
