"""Lines over time, against the run's own figures and against planted truths."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from cuelag import (
    Document,
    OverTimeSettings,
    Quantity,
    RunSettings,
    contrast,
    infer,
    over_time,
    over_time_table,
)
from cuelag.analysis.series import axis
from cuelag.errors import InputError
from support import texts

QUICK = {"max_sweeps": 400, "cue_rate": 20}


def measured(documents, *by, **settings):
    return infer(documents, texts.word_list(), RunSettings(by=by, **QUICK | settings))


def lines(run, documents, **settings):
    return over_time(run, documents, OverTimeSettings(**settings))


def without(documents, *columns):
    return [
        replace(d, metadata={k: v for k, v in d.metadata.items() if k not in columns})
        for d in documents
    ]


@pytest.fixture(scope="module")
def season():
    """Ten speeches a month for two years. Each passage is of the left with a known chance."""
    rng, documents = np.random.default_rng(3), []
    for number in range(240):
        day, epoch = (
            date(2007 + number // 120, number // 10 % 12 + 1, 1 + 3 * (number % 10)),
            number >= 125,
        )
        sides = np.where(rng.random(4) < (0.8, 0.4)[epoch], "left", "right")
        text = " ".join(texts.speech(rng, {side: 1}, 15) for side in sides)
        about = {"speaker": "Red", "date": str(day), "epoch": ("primary", "general")[epoch]}
        documents.append(Document(str(number), text, about))
    return documents, measured(documents, "speaker", "epoch")


def test_a_point_that_is_a_group_has_the_groups_figures_and_contrast():
    documents = texts.manifestos()
    run = measured(documents, "party", "year", where=("year>=1983",))
    found = lines(run, documents)
    assert (found.settings.lines, found.settings.along, found.settings.step) == (
        ("party",),
        "year",
        "year",
    )
    assert found.as_speeches
    for point, group in zip(found.points, run.groups, strict=True):
        assert (point.line["party"], point.period) == tuple(group.key.values())
        assert (point.mean, point.lower, point.upper) == tuple(vars(group.position).values())
        assert run.documents[point.document_position].id == f"{point.line['party']} {point.period}"
        assert point.date == date(int(point.period), 1, 1)
    last, first = (Quantity("position", {"party": "Workers", "year": y}) for y in ("1997", "1983"))
    (change,) = (c for c in found.changes if c.line == {"party": "Workers"})
    assert vars(change.contrast) == pytest.approx(vars(contrast(run, last, first)), abs=1e-5)
    for time in ("all", "remaining"):
        row = next(iter(over_time_table(lines(run, documents, share="Left", time=time))))
        share = next(
            s
            for s in getattr(run.groups[0], {"all": "shares"}.get(time, time))
            if s.ideology == "left"
        )
        assert (row["share"], row["time"], row["mean"], row["upper"]) == (
            "left",
            time,
            share.mean,
            share.upper,
        )


def test_many_speeches_are_pooled_by_month_and_never_across_epochs(season):
    documents, run = season
    found = lines(run, documents)
    assert (found.settings.step, found.as_speeches, len(found.dots)) == ("month", False, 240)
    assert [(p.epoch, p.documents) for p in found.points if p.period == "2008-01"] == [
        ("primary", 5),
        ("general", 5),
    ]
    march = run.documents[20:30]
    by_hand = np.average(
        [d.intervals.position.mean for d in march], weights=[d.cues.word_count for d in march]
    )
    assert found.points[2].mean == pytest.approx(by_hand, abs=1e-5)
    assert [(e.name, e.first) for e in found.epochs] == [
        ("primary", date(2007, 1, 1)),
        ("general", date(2008, 1, 16)),
    ]
    (change,) = found.changes
    assert (change.first_period, change.last_period) == ("primary", "general")
    assert change.contrast.lower < 2 * (0.8 - 0.4) < change.contrast.upper


@pytest.mark.slow
@pytest.mark.parametrize("by", [("speaker", "epoch"), ("id",), ()])
def test_intervals_hold_the_planted_share_and_are_no_wider_than_they_need_be(season, by):
    documents, run = season
    run = run if by == run.settings.by else measured(documents, *by)
    for step, least in [("month", 1), ("day", 3), ("quarter", 1)]:
        points = lines(
            run, documents, share="left", time="remaining", step=step, min_documents=least
        ).points
        truths = [0.8 if point.epoch == "primary" else 0.4 for point in points]
        assert (
            np.mean([p.lower <= t <= p.upper for p, t in zip(points, truths, strict=True)]) > 0.85
        )
        # Four passages a speech make the standard error of a point binomial.
        errors = [
            np.sqrt(t * (1 - t) / (4 * p.documents)) for p, t in zip(points, truths, strict=True)
        ]
        widths = [(p.upper - p.lower) / (2 * 1.96) for p in points]
        assert 0.8 < np.mean(widths) / np.mean(errors) < 1.5


def test_a_condition_narrows_the_lines_and_leaves_their_points_alone(season):
    documents, run = season
    whole = lines(run, documents, step="month").points
    assert lines(run, documents, step="month", where=("date>=2008-07",)).points == whole[-6:]


def test_thin_periods_join_their_neighbours_but_not_across_a_silence():
    months = ["01", "02", "02", "03", "04", "05", "05", "05", "06", "12"]
    days = [axis.days_in(f"2008-{month}-10") for month in months]
    periods = [
        (m, [at for at, other in enumerate(months) if other == m]) for m in dict.fromkeys(months)
    ]
    assert axis.joined(periods, days, "month", 3) == [
        ("01 to 02", [0, 1, 2]),
        ("03 to 06", [3, 4, 5, 6, 7, 8]),
        ("12", [9]),
    ]


@pytest.mark.parametrize(
    ("count", "apart", "step"),
    [(10, 40, "day"), (200, 1, "week"), (200, 7, "month"), (200, 365, "year")],
)
def test_the_step_suits_the_speeches(count, apart, step):
    days = [date(1800, 1, 1) + timedelta(apart * at) for at in range(count)]
    assert axis.choose_step([("", (day, day)) for day in days])[0] == step


def test_one_coarse_date_neither_merges_a_campaign_nor_drops_an_election():
    campaign, elections = ["2016", "2016-03-01", "2016-04-01"], ["1997", "2001-06-07", "2005-05-05"]
    for dates, step in [(campaign, "day"), (elections, "year")]:
        assert axis.choose_step([("", axis.days_in(each)) for each in dates]) == (step, 1)


def test_without_dates_epochs_go_in_the_runs_order_or_the_refusal_says_what_to_do():
    run = measured(texts.campaign(), "speaker", "epoch")
    found = lines(run, without(texts.campaign(), "date"))
    assert (found.periods, {point.date for point in found.points}) == (
        ["primary", "general"],
        {None},
    )
    assert [point.mean for point in found.points] == [group.position.mean for group in run.groups]
    bare = without(texts.campaign(), "date", "epoch")
    with pytest.raises(InputError, match="column called date or year"):
        lines(measured(bare, "speaker"), bare)
    assert axis.in_order([["110", "99"], ["100"]]) == ["99", "100", "110"]
    assert axis.in_order([["b", "a"], ["c", "b"]]) == ["c", "b", "a"]


def test_what_has_no_place_is_counted_and_what_is_faint_is_marked():
    story = "Once upon a time there was a rabbit. " * 300
    extra = [
        Document("undated", texts.campaign()[0].text, {"speaker": "Blue"}),
        Document("coarse", texts.campaign()[0].text, {"speaker": "Blue", "date": "2008"}),
        Document("silent", story, {"speaker": "Blue", "date": "2008-03-01"}),
        Document("faint", f"{story} free market", {"speaker": "Blue", "date": "2008-04-01"}),
    ]
    run = measured(documents := [*texts.campaign(), *extra], "id")
    found = lines(run, documents, step="month")
    assert found.settings.lines == ("speaker",)
    assert found.notes == [
        f"Left out, with no {what}: 1 document." for what in ("cue", "date", "known month")
    ]
    assert [p.period for p in found.points if p.cannot_tell] == ["2008-04"]
    assert not any(p.cannot_tell for p in lines(run, documents, step="month", share="left").points)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"share": "lefty"}, "not in the tree"),
        ({"share": "left + right"}, "Choose one ideology"),
        ({"share": "background", "time": "remaining"}, "remaining time"),
        ({"lines": ("party",)}, "no column 'party'"),
        ({"along": "when"}, "no column 'when'"),
        ({"step": "decade"}, "step must be one of"),
        ({"where": ("date>2020",)}, "None of the 240"),
    ],
)
def test_refusals(season, settings, cause):
    with pytest.raises(InputError, match=cause):
        lines(season[1], season[0], **settings)
