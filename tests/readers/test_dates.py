import pytest

from cuelag.errors import InputError
from cuelag.readers import normalise_value


@pytest.mark.parametrize(
    "written",
    [
        *("2008-06-03", "3 June 2008", "June 3, 2008", "39602", "2008/6/3", "20080603"),
        *("Tuesday, June 3rd, 2008", "3-Jun-08", "2008-06-03T23:30:00-05:00", "1212451200000"),
        *("3. Juni 2008", "3 juin 2008", " JUNE 3 2008 ", "June 3, 2008 9:15 PM"),
    ],
)
def test_a_day_however_it_is_written(written):
    assert normalise_value("Date", written) == "2008-06-03"


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("2019", "2019"),
        ("2019.0", "2019"),
        ("June 2008", "2008-06"),
        ("6/2008", "2008-06"),
        ("NA", ""),
        ("11/22/63", "1963-11-22"),
    ],
)
def test_no_more_is_made_of_a_date_than_it_says(written, iso):
    assert normalise_value("speech_date", written) == iso


@pytest.mark.parametrize(
    "written",
    [
        "yesterday",
        "2008-02-30",
        "31 February 2008",
        "June 3",
        "13/13/2008",
        "Spring 2008",
        "circa 2008",
    ],
)
def test_an_edit_that_is_no_date_is_refused(written):
    with pytest.raises(InputError, match="not a date"):
        normalise_value("date", written)


def test_other_columns_are_only_tidied():
    assert normalise_value("candidate", " Zoe\u0308\u00a0 2008 ") == "Zoë 2008"


def dated(*dates):
    return {"s.csv": "date,text\n" + "".join(f"{date},Hello\n" for date in dates)}


@pytest.mark.parametrize(
    ("last", "first"), [("24/11/2008", "2008-06-03"), ("11/24/2008", "2008-03-06")]
)
def test_a_late_row_settles_the_order_of_its_column(desk, last, first):
    documents = desk.documents(dated(*["03/06/2008"] * 100, last))
    assert [documents[at].metadata["date"] for at in (0, -1)] == [first, "2008-11-24"]


@pytest.mark.parametrize("others", [["04/07/2008"], ["24/11/2008", "11/24/2008"]])
def test_an_order_that_is_not_settled_is_asked_for(desk, others):
    files = dated("03/06/2008", *others)
    entry = desk.entries(files)[0]
    assert (entry.status, entry.row) == ("unreadable", 2)
    assert "the day or the month come first in 03/06/2008" in entry.reason
    assert desk.documents(files, date_order="day-first")[0].metadata["date"] == "2008-06-03"


def test_a_text_is_kept_when_its_date_is_not_one(desk):
    (entry,) = desk.entries(dated("unknown"))
    assert entry.document.metadata == {"date": "", "date as written": "unknown"}
    assert "not a date" in entry.reason
