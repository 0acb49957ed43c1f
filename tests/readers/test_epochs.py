import datetime

import pytest

from cuelag.errors import InputError
from cuelag.readers import Source
from cuelag.readers.dates import normalise_value
from cuelag.readers.epochs import EpochRange, epochs_of, read_ranges

RANGES = """Speaker,Epoch,Start,End
Lee,primary,2007,3 June 2008
Lee,general,2008-06-04,2008-11
Ray,primary,,2008-03-04
,after,2009,
"""


@pytest.mark.parametrize(
    ("period", "epochs"),
    [
        ("year", ["2008", "2008", "2008", ""]),
        ("quarter", ["2008-Q2", "2008-Q4", "", ""]),
        ("month", ["2008-06", "2008-10", "", ""]),
    ],
)
def test_periods(period, epochs):
    assert (
        epochs_of([{"date": "2008-06-30"}, {"date": "2008-10"}, {"date": "2008"}, {}], period)
        == epochs
    )


@pytest.mark.parametrize(
    ("speaker", "date", "epoch"),
    [
        ("Lee", "2008-06-03", "primary"),
        ("LEE", "2008-06-04", "general"),
        ("Lee", "2008-11-30", "general"),
        ("Lee", "2007", "primary"),
        ("Lee", "2008", ""),
        ("Ray", "2008-06-03", ""),
        ("Ray", "1999-01-01", "primary"),
        ("Kim", "2012-01-01", "after"),
    ],
)
def test_ranges_are_set_per_speaker(speaker, date, epoch):
    assert epochs_of([{"speaker": speaker, "date": date}], read_ranges(RANGES)) == [epoch]


def test_ranges_from_a_workbook(desk):
    book = desk.xlsx(s=[["epoch", "from", "to"], [2008, 2007, datetime.date(2008, 6, 3)]])
    assert read_ranges(Source.of("r.xlsx", book)) == [EpochRange("2008", "2007", "2008-06-03")]


def test_an_end_settles_the_order_of_a_start():
    assert read_ranges("epoch;start;end\na;03/06/2008;24/11/2008")[0].start == "2008-06-03"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ray,general,2008-03-04,2008-11", "overlap for Ray: both hold 2008-03-04"),
        (",summer,2008-07,2008-08", "overlap for Lee"),
        ("Kim,late,2008,2007", "Row 6.*ends before it starts"),
        ("Kim,late,soon,", "Row 6.*not a date"),
        ("Kim,,2001,2002", "Row 6.*no name"),
    ],
)
def test_ranges_that_are_refused(row, cause):
    with pytest.raises(InputError, match=cause):
        read_ranges(RANGES + row)


def test_documents_without_dates():
    assert epochs_of([{"year": "2020"}], "year") == ["2020"]
    with pytest.raises(InputError, match="No document has a date"):
        epochs_of([{"speaker": "Lee"}], "year")


def test_an_ambiguous_range_or_value_asks_for_no_setting_that_its_form_lacks():
    with pytest.raises(InputError, match=r"03/06/2008\? Write dates like"):
        read_ranges("epoch,start,end\nearly,03/06/2008,04/07/2008")
    with pytest.raises(InputError, match=r"03/06/2008\? Write dates like"):
        normalise_value("date", "03/06/2008")
