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


@pytest.mark.parametrize(
    "source",
    [
        "left\n  far left\n  workers' party\nright",
        "left:\n  far left\n  workers' party  # Labour\nright:",
        "left\r\n\tfar left\r\n\tworkers' party\r\n\r\nright\r\n",
        "- left\n    - far left\n    - workers' party\n- right",
        "left: [\n  far left,\n  workers' party\n]\nright",
        "background\n left\n  'far left'\n  workers' party\n right",
    ],
)
def test_indenting_a_name_puts_it_under_another(source):
    expected = Tree(("background", "left", "far-left", "workers'-party", "right"), (-1, 0, 1, 1, 0))
    assert Tree.from_yaml(source) == expected


def test_a_name_with_a_comma_survives_yaml():
    tree = Tree.flat(["law, order", "a" * 200 + ", b"])
    assert Tree.from_yaml(tree.to_yaml()) == tree


def test_names_stay_text():
    assert Tree.from_yaml("yes:\nno: [2020]").names == ("background", "yes", "no", "2020")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a: [b]\nb:", "twice"),
        ("left: [a]\nright:\nleft: [b]", "'left' is in the tree twice, the second time on line 3"),
        ("left\n  a\nright\nleft\n  b", "twice"),
        ("left: a, b\nright:", "Line 1 of the tree reads as one name"),
        ("left: [a\n  b]\nright:", "reads as one name"),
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
