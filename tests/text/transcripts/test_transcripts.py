import re
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuelag.text.transcripts import Cast, Transcript, find_directions

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
SPEECH = "We will go on with the work of this country. " * 40


def words(text, spans):
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return " ".join(re.findall(r"\w+", text.lower()))


def own(text, speaker="", **options):
    return words(text, Transcript(text, speaker, **options).left_out())


@pytest.mark.parametrize(
    "direction",
    [
        *("(APPLAUSE)", "[laughter]", "(Cheers, applause.)", "(Sustained\napplause)", "(OFF-MIKE)"),
        *('(Chants of "Yes, we can!")', "[Audience: Yes!]", "[ inaudible ]", "♪♪"),
        *("(Beifall bei der SPD)", "(Vifs applaudissements sur les bancs)", "[Inaudible 00:12]"),
        *(
            "(Bo Ray [SPD]: Nein!)",
            "(Zwischenruf des Abg. Ray)",
            "(Abg. Ray: Nein!)",
            "(Bo Ray, SPD: Nein!)",
        ),
        *("(Beifall des Abg. Bo Ray (SPD) – Zuruf: Nein!)", "[Hon. Members: “Shame!”]"),
        "(Mr. RAY asked and was given permission to revise and\nextend his remarks.)",
    ],
)
def test_directions(direction):
    assert find_directions(f"Tax {direction} cuts") == [(4, 4 + len(direction))]


@pytest.mark.parametrize(
    "text",
    [
        "The agency (EPA) and my 401(k), which [the Senate] cut (by 2 percent).",
        "We spoke (the audience for this bill is small) (applause is not a policy) (3:16).",
        "Remember: taxes matter.\nFact: they rose.\nMyth: they fell.\nFact: they rose again.",
        "ECONOMY: We grow.\nTRADE: We sell.\nFARMS: We plant.",
        "Head Start: We fund it.\nClean Water: We fund it.\nHead Start: We fund it again.",
        "I said this to\nSenator Ray: stop. Question: why? At 10:30 we vote.",
        "WE SAY THIS.\nNEVER FORGET: TAXES MATTER.\nOUR PLAN: CUT THEM.",
        f"{SPEECH}\nALITO: I do.\nROBERTS: So do I.\nALITO: Yes.\n{SPEECH}",
    ],
    ids=range(8),
)
def test_ordinary_brackets_and_colons_are_words(text):
    assert Transcript(text, "Ann Lee").left_out() == ()


@pytest.mark.parametrize(
    "labels",
    [
        ("MODERATOR:", "LEE:", "RAY:"),
        ("Moderator:", "Ann Lee:", "Bo Ray:"),
        ("Q.", "Ms. LEE of Ohio.", "Mr. RAY."),
        ("JO KIM, HOST:", "SEN. ANN LEE (D-OH):", "GOV. RAY:"),
        ("Jo Kim (00:01):", "Ann Lee (00:05):", "Bo Ray (01:10):"),
        (">> KIM:", ">> LEE:", ">> RAY:"),
        ("Q:", "THE PRESIDENT:", "MRS. LEE:"),
    ],
    ids=lambda labels: labels[1],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_only_the_speaker_s_turns_count(labels, gap):
    host, lee, ray = labels
    parts = [host, " Begin.", gap, lee, " Cut taxes.", gap, "Cut more.", gap, ray, " Never."]
    text = "".join([*parts, gap, "Not ever.", gap, lee, " Yes."])
    assert own(text, "Lee, Ann (OH)") == "cut taxes cut more yes"
    assert own(text, "Ann Lee") == "cut taxes cut more yes"


def test_turns_on_one_line():
    assert own("KIM: Why? LEE: To grow. (APPLAUSE) RAY: No. LEE: Yes.", "Ann Lee") == "to grow yes"


def test_captions_in_capitals():
    text = ">> KIM: WHY\n>> LEE: WE MUST GROW\nAND REMEMBER THIS: TAXES\n>> RAY: NO"
    assert own(text, "Lee") == "we must grow and remember this taxes"


def test_a_heading_does_not_end_a_turn():
    text = "RAY: Why?\nLEE: I have a plan.\nClean Water: we fund it.\nRAY: No.\nLEE: Yes."
    assert own(text, "Lee") == "i have a plan clean water we fund it yes"


def test_a_relative_is_someone_else():
    text = "BILL LEE: Here she is.\nANN LEE: Thanks.\nBILL LEE: Welcome."
    assert own(text, "Ann Lee") == "thanks"


@pytest.mark.parametrize("label", ["Q:", "AUDIENCE MEMBER:"])
def test_unlabelled_speech_goes_on_after_an_interruption(label):
    assert (
        own(f"Hello.\n\n{label} Why so?\n\nTo grow.\n\n{label} How?\n\nBy work.", "Lee")
        == "hello to grow by work"
    )


def test_an_answer_on_the_question_s_line_is_kept():
    assert own("Q: Why?A: To grow.", "Lee").endswith("to grow")


def test_a_long_speech_is_not_lost_to_an_exchange_inside_it():
    text = f"{SPEECH}\nLEE: Why?\nRAY: Because.\nLEE: Really?\nRAY: Truly.\n{SPEECH}"
    assert own(text, "Ann Lee") == words(f"{SPEECH} why really {SPEECH}", [])


def test_with_no_speaker_only_moderators_are_left_out():
    text = "MODERATOR: Begin.\nLEE: Yes.\nRAY: No."
    assert own(text) == "yes no"
    assert own(text, "The challenger", cast=Cast(["Ray"])) == "no"


def test_speakers_are_known_by_their_fullest_label():
    text = "SEN. JO McKAY: A.\nBO RAY: B.\nAUDIENCE: Boo.\nAnd C.\nMCKAY: D.\nMR. RAY: E."
    transcript = Transcript(text)
    assert transcript.speakers == ("Jo McKay", "Bo Ray")
    assert [words(*transcript.words_of(name)) for name in transcript.speakers] == [
        "a d",
        "b and c e",
    ]


sentences = st.lists(
    st.sampled_from(["tax", "cuts", "we", "(EPA)", "note:", "care,"]), min_size=1, max_size=12
)
turns = st.lists(
    st.tuples(st.sampled_from(["LEE", "RAY", "MODERATOR"]), sentences, st.booleans()), max_size=8
)


@quick
@given(turns, st.sampled_from(["\n", "\n\n", " "]), st.integers(15, 200))
def test_a_dialogue_is_recovered_however_it_is_laid_out(drawn, gap, width):
    drawn = [("MODERATOR", ["begin"], False), ("LEE", ["yes"], True), *drawn]
    said = [f"{who}: {' '.join(ws)}.{' (LOUD APPLAUSE)' * noise}" for who, ws, noise in drawn]
    text = gap.join(textwrap.fill(turn, width) for turn in said)
    transcript = Transcript(text, "Lee")
    assert [turn.speaker.upper() for turn in transcript.turns] == [who for who, _, _ in drawn]
    for name in transcript.speakers:
        theirs = " ".join(word for who, ws, _ in drawn if who == name.upper() for word in ws)
        assert words(*transcript.words_of(name)) == words(theirs, [])


pieces = [
    "LEE:",
    "Q:",
    "Mr. RAY. A",
    "AUDIENCE:",
    "(",
    ")",
    "[",
    "applause",
    "\n",
    " ",
    ".",
    ":",
    ">>",
    "É",
    "The:",
    "MR.:",
]


@quick
@given(
    st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=30).map("".join), st.booleans()
)
def test_spans_are_ordered_and_inside_any_text(text, labelled):
    transcript = Transcript(text, "Lee", labelled=labelled)
    parts = [(text, transcript.markup()), (text, transcript.left_out())]
    for part, spans in (*parts, *map(transcript.words_of, transcript.speakers)):
        edges = [-1, *(edge for span in spans for edge in span), len(part) + 1]
        assert all(before < after for before, after in pairwise(edges))


def test_a_speech_with_headings_is_not_split():
    text = f"{SPEECH}\nHead Start: We fund it.\nClean Water: We fund it too."
    assert Transcript(text, labelled=True).speakers == ()
    assert Transcript("Lee: Yes.\nRay: No.", labelled=True).speakers == ("Lee", "Ray")
