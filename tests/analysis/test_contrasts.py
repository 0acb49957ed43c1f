from dataclasses import replace

import numpy as np
import pytest

from cuelag import Document, Quantity, RunSettings, contrast, infer, judge, parse_hypotheses
from cuelag.analysis.contrasts import coefficients
from cuelag.analysis.hypotheses import table_3
from cuelag.errors import InputError
from support import texts

PRIMARY, GENERAL = ({"speaker": "red", "epoch": epoch} for epoch in ("primary", "gen*"))


@pytest.fixture(scope="module")
def run(learned):
    lone = Document("lone", texts.campaign()[0].text, {"speaker": "Lone", "epoch": "primary"})
    return infer(
        [*texts.campaign(speeches=20), lone], learned, RunSettings(by=("speaker", "epoch"))
    )


def test_a_contrast_is_taken_draw_by_draw(run):
    found = contrast(run, Quantity("left - right", GENERAL), Quantity("left - right", PRIMARY))
    signs = np.array([0, 1, 0, -1, -1])
    draws = (run.groups[3].draws["reported"] - run.groups[2].draws["reported"]) @ signs
    assert (found.lower, found.upper) == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=1e-5)
    assert found.difference == pytest.approx(2 * (0.3 - 0.03), abs=0.15)
    assert found.probability > 0.99


def test_a_page_and_a_contrast_give_one_interval(run):
    group = run.groups[3]
    left, rest = (
        next(s for s in shares if (s.ideology, s.scope) == ("left", "subtree"))
        for shares in (group.shares, group.remaining)
    )
    for shown, quantity in [
        (left, Quantity("left", GENERAL)),
        (rest, Quantity("left", GENERAL, "remaining")),
        (group.shares[0], Quantity("background", GENERAL)),
        (group.position, Quantity("position", GENERAL)),
    ]:
        found = contrast(run, quantity)
        expected = (shown.mean, shown.lower, shown.upper)
        assert (found.first, found.lower, found.upper) == pytest.approx(expected, abs=1e-5)


def test_two_ways_to_ask_agree_where_single_speeches_are_pooled(learned):
    run = infer(texts.campaign()[-6:], learned, RunSettings(by=("id",), max_sweeps=400))
    one, other = (
        contrast(run, Quantity("left"), Quantity("right")),
        contrast(run, Quantity("left - right")),
    )
    assert (one.lower, one.upper) == pytest.approx((other.lower, other.upper))


def test_one_document_can_be_contrasted_with_another(run):
    found = contrast(run, Quantity("position", PRIMARY), Quantity("position", {"speaker": "Lone"}))
    assert 1 < found.lower < found.upper < 2.3


def test_sets_count_each_state_once(run):
    assert coefficients(run, "right + Far Right").tolist() == [0, 0, 0, 1, 1]
    assert coefficients(run, "right:own+center - left").tolist() == [0, -1, 1, 1, 0]


def test_pooled_groups_are_weighed_by_their_time(run):
    _, _, primary, general = run.groups
    pooled = contrast(run, Quantity("left", {"speaker": "Red"})).first
    means = [group.own_means[1] for group in (primary, general)]
    assert pooled == pytest.approx(np.average(means, weights=[primary.weight, general.weight]))


def test_speeches_that_vary_do_not_make_random_halves_look_different(learned):
    rng = np.random.default_rng(0)
    rates = rng.choice([0.05, 0.95], (20, 2, 8))
    documents = [
        Document(
            "",
            texts.speech(rng, {"left": rate, "right": 1 - rate}),
            {"pair": str(pair), "half": str(half)},
        )
        for (pair, half, _), rate in np.ndenumerate(rates)
    ]
    found = infer(documents, learned, RunSettings(by=("pair", "half"), max_sweeps=400))

    def alarms(run):
        sides = [
            [Quantity("left", {"pair": str(pair), "half": h}) for h in "01"] for pair in range(20)
        ]
        return sum(not c.lower < 0 < c.upper for c in (contrast(run, *pair) for pair in sides))

    naive = [
        replace(g, draws={"reported": g.draws["raw"][:, :100].reshape(400, -1)})
        for g in found.groups
    ]
    assert alarms(found) <= 2 < alarms(replace(found, groups=tuple(naive)))


def test_every_verdict(run):
    stated = parse_hypotheses("""
        hypotheses:
          - id: moves
            statements:
              - {groups: {speaker: Red, epoch: gen*}, share: left, above: {groups: {epoch: pri*}}}
              - {groups: {speaker: Blue}, share: right, above: {share: left}}
              - {groups: {speaker: Red, epoch: general}, share: left, below: 0.3}
              - {share: populist, below: 0.05}
              - {groups: {speaker: Lone}, share: left, above: 0.1}
              - {groups: {speaker: Nobody}, share: left, above: 0.1}
              - {each: true, groups: {speaker: Red}, share: right, above: 0.4}
    """)
    found = judge(run, stated)
    assert [j.verdict for j in found] == [
        "supported",
        "contradicted",
        "undecided",
        "untestable",
        "supported",
        "untestable",
        *["supported"] * 2,
    ]
    assert "folded into right" in found[3].reason
    assert "no group for Nobody" in found[5].reason


def test_table_3_ships():
    stated = parse_hypotheses(table_3())
    assert [h.id for h in stated] == ["S1", "S2", "S3", *(f"P{number}" for number in range(1, 11))]
    assert sum(h.strength == "strong" for h in stated) == 5


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("{share: left}", "one of `above` and `below`"),
        ("{share: left, above: 5}", "write 0.05"),
        ("{share: left, abov: 0.5}", "abov"),
        ("{share: left", "not valid YAML"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(statement, cause):
    with pytest.raises(InputError, match=cause):
        parse_hypotheses(f"hypotheses: [{{id: a, statements: [{statement}]}}]")
