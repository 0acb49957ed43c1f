"""An author's prose that has the shape of labels, turns, directions or marks."""

import pytest

from cuelag.readers import Source, read
from cuelag.text.transcripts import Cast, Transcript

ESSAY = "We will go on with the work of this country, as we said we would. " * 12
LONG = ESSAY * 5


def gone(text, speaker="Ann Lee", **cast):
    spans = Transcript(text, speaker, Cast(**cast)).left_out()
    return [" ".join(text[start:end].split()) for start, end in spans]


COLUMNS = {
    "inline": f"{LONG}\n\nQ: How much goes to the U.S. Treasury? A: {ESSAY}\n\n{LONG}",
    "glued": f"{LONG}\n\nQ. What is a levy?A. {ESSAY}",
    "paragraphs": f"Q: What is a levy?\n\nA: {ESSAY}\n\nQ: What are you doing on it?\n\nA: {ESSAY}",
    "cut short": f"Q: What is a levy?\n\nA: {ESSAY}\n\nQ: Who pays it?",
}


@pytest.mark.parametrize("form", COLUMNS)
def test_a_column_that_answers_its_own_questions(form):
    assert gone(COLUMNS[form]) == []
    assert gone(COLUMNS[form], others=["Q"])[0].startswith("Q")


def test_the_report_says_that_the_questions_count():
    (entry,) = read([Source.of("column.txt", COLUMNS["paragraphs"])])
    assert "name Q among the other labels" in entry.reason


@pytest.mark.parametrize(
    "text",
    [
        f"{LONG}\n\nQ: And the orchard?\n\nA: The fare first.\n\nQ: Why?\n\nA: {ESSAY}",
        f"Q: {'Thank you for coming to the orchard. ' * 5}Why?\n\nA: {LONG}",
        f"Q: And the orchard?\n\nLEE: {LONG}\n\nQ: Why?\n\nLEE: {LONG}",
    ],
    ids=["short answer", "long question", "named answer"],
)
def test_an_interviewer_s_questions_stay_out(text):
    assert "orchard" in "".join(gone(text))


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(f"{name}: {LONG}" for name in ["Ferry Act", "Quay Dues", "Ferry Act"] * 2),
        "\n".join(f"{name}: {ESSAY}" for name in ["THE LEAGUE WOULD", "THE LEAGUE BELIEVES"] * 3),
        "\n\n".join(f"{name}: the ferries\n\n{ESSAY.strip()}" for name in ["Hero", "Villain"] * 3),
        "\n\n".join(f"{name}: Stay at home." for name in ["Night snacks", "Night music"] * 3),
        f"{LONG}\n\nHe was asked.\nInterviewer: Will you?\nBo Ray: Never.\n{LONG}",
        "Who:\n\n• Moderator: Dr. Jo Kim is a nurse.\n\n• Panel: Bo Ray.",
        "Rep. Ann Lee (D-OH), Chair of the Ferry Committee, issued this statement today:\n\nNo.",
        "Rep. Ann Lee Announces Support of Ferry Deal Lee: It is fair.",
        f"{ESSAY}\n\nThe Ferry Times, May 1, 2017: It sank.\n\nQuestion: Who knew?\n\n" * 3,
        "Senator Lee said: “Yes.”\n\nSenator Ray said: “No.”\n\nSenator Lee said: “Yes.”",
        "Senator Ray (R-OH) Introduces a bill.\n\nSenator Kim (D-OH) Joins him in that.",
        "He won (despite his protestations that he would not).",
        "They liked it (laughter, and not forced as some will claim).",
        "Quay Hall\n10:00-11:00 am\n\nFerry Hall\n1:00-2:00 pm",
        "Monday, October 18\n\n8:30 am\n\nQuay Hall",
    ],
    ids=range(15),
)
def test_headings_sources_asides_and_timetables_are_words(text):
    assert gone(text) == []


@pytest.mark.parametrize(
    "own",
    [
        "ON FERRY FARES:",
        "Where the money goes",
        "# # #",
        "Then there was this:",
    ],
)
def test_a_heading_between_excerpts_is_the_author_s(own):
    text = f"{ESSAY}\n\nLEE: Why?\n\nRAY: Costs.\n\nAnd more.\n\n{own}\n\nLEE: So?\n\nRAY: Yes."
    assert gone(text) == ["LEE:", "RAY: Costs. And more.", "LEE:", "RAY: Yes."]


@pytest.mark.parametrize(
    "footer",
    [f"Support Our Reporting\n\n{ESSAY}", f"Hear it all by subscribing to our show.\n\n{ESSAY}"],
)
def test_a_footer_after_the_last_answer_is_the_author_s(footer):
    turns = "Ann Lee\n\nWhy?\n\nBo Ray\n\nCosts.\n\nAnd more.\n\n" * 3
    assert gone(f"{ESSAY}\n\n{turns}{footer}")[-1] == "Bo Ray Costs. And more."


def test_unlabelled_questions_between_one_witness_s_answers():
    text = f"{ESSAY}\n\nLEE: Why?\n\nRAY: Costs.\n\nIs that so?\n\nRAY: Yes.\n\nLEE: Good."
    assert gone(text) == ["LEE:", "RAY: Costs.", "RAY: Yes. LEE:"]
