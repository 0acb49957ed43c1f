import pytest

from cuelag import Tree
from cuelag.errors import InputError

PAPER = Tree.preset("us-2013")


def test_the_papers_tree():
    assert len(PAPER) == 13
    assert [PAPER.names[node] for node in PAPER.path(PAPER.index("Far Left"))] == [
        "left",
        "far-left",
    ]
    assert PAPER.index("far_left") == PAPER.index("FAR-LEFT")
    assert PAPER.subtrees[PAPER.index("right")].sum() == 6
    assert Tree.from_yaml(PAPER.to_yaml()) == PAPER


def test_names_stay_text():
    assert Tree.from_yaml("yes:\nno: [2020]").names == ("background", "yes", "no", "2020")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a: [b]\nb:", "twice"),
        ("background:", "at least one"),
        ("a: [", "not valid YAML"),
        ("a: {colour: red}\nb:", "colour"),
        ("&loop {a: *loop, b: }", "YAML|limit"),
        (str([f"n{number}" for number in range(65)]), "64"),
    ],
)
def test_a_bad_tree_is_refused_with_the_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        Tree.from_yaml(source)
