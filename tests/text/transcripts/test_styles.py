"""One exchange, in the styles of parliaments, broadcasters and transcription software."""

# ruff: noqa: E501

import re
import time

import pytest

from cuelag import Document, TextSettings
from cuelag.lexicon.matching import find_matches
from cuelag.text.tokens import tokenise
from cuelag.text.transcripts import Cast, Transcript, outside
from cuelag.text.transcripts.corrections import after_correction, after_renaming

PROSE = "We will go on with the work of this country, as we said we would. " * 40

# The chair's label, then Ann Lee's first and later ones, then Bo Ray's.
STYLES = {
    "record": ("  The SPEAKER pro tempore (Mr. Kim of\nOhio). ", "  Ms. LEE. ", "  Mr. DeRAY of Iowa. "),
    "record, committee": ("The Acting CHAIR. ", "Miss ANN T. LEE. ", "Mr. RAÝ (during the vote). "),
    "hearing": ("    The Chairman. ", "    Senator Lee. ", "    Dr. Ray. "),
    "hansard": ("Mr Speaker: ", "Ann Lee (Hull, East) (Lab/Co-op): |Ann Lee: ", "2. Bo Ray (Bath) (Con): |Mr Ray: "),
    "hansard, minister": (
        "Madam Deputy Speaker (Dame Jo Kim): ",
        "The Secretary of State for Health and Social Care (Ann Lee): |Ann Lee: ",
        "Lord Ray of Bath (CB): ",
    ),
    "hansard, prime minister": ("Mr Speaker: ", "The Prime Minister (Ann Lee): |The Prime Minister: ", "Bo Ray: "),
    "hansard online": ("Mr Speaker\n", "Ann Lee\n(Hull) (Lab)\n|Ann Lee\n", "Bo Ray\n(Bath) (Con)\n|Bo Ray\n"),
    "hansard, said": ("Mr. Speaker: ", "Ms. Lee said: |Ms. Lee: ", "Lord Ray of Bath said: "),
    "hansard, reported": ("MR. SPEAKER said, ", "MISS LEE said, ", "MR. RAY (Bath) said, "),
    "hansard, no delimiter": ("Mr. Speaker ", "Ann Lee (Hull) (Lab) |Ann Lee ", "Mr. Ray (Bath) |Mr. Ray "),
    "no delimiter": ("KIM ", "LEE ", "RAY "),
    "dáil": ("An Ceann Comhairle: ", "Deputy Ann Lee: ", "Deputy Bo Ó Ray: "),
    "canada": ("The Speaker: ", "Right Hon. Ann Lee (Prime Minister, Lib.): ", "Mr. Bo Ray (Hull—Aylmer, CPC): "),
    "australia": ("The SPEAKER (14:00): ", "Ms LEE (Perth—Treasurer) (14:01): |Ms LEE: ", "Mr RAY (Swan) (14:02): "),
    "bundestag": ("Vizepräsidentin Jo Kim:\n", "Dr. Ann Lee, Bundesministerin der Finanzen:\n", "Bo von Ray (CDU/CSU):\n"),
    "assemblée": ("M. le président. ", "Mme Ann Lee, ministre de la santé. ", "M. Bo Ray. "),
    "congreso": ("La señora PRESIDENTA: ", "La señora LEE: ", "El señor RAY GÓMEZ: "),
    "camera": ("PRESIDENTE. ", "ANN LEE (PD). ", "BO RAY (FI). "),
    "tweede kamer": ("De voorzitter:\n", "Mevrouw Lee (SP):\n", "De heer Van Ray (VVD):\n"),
    "european parliament": ("President. – ", "Ann Lee (PPE). – ", "Bo Ray (S&D). – "),
    "riksdag": ("Anf. 1 TALMANNEN (-):\n", "Anf. 2 ANN LEE (S):\n", "Anf. 3 BO RAY (M):\n"),
    "cnn": (
        "JO KIM, CNN ANCHOR (voice-over): |KIM: ",
        "SEN. ANN LEE (D-OH), PRESIDENTIAL CANDIDATE: |LEE: ",
        'BO RAY (R), FORMER U.S. SENATOR & AUTHOR, "MY WAY": |RAY: ',
    ),
    "presidency project": ("Moderator. ", "The President. ", "Governor Ray. "),
    "white house": ("Q    ", "THE PRESIDENT:  ", "SECRETARY RAY:  "),
    "surnames and stops": ("KIM. ", "LEE. ", "RAY. "),
    "otter": ("Jo Kim  0:01\n", "Ann Lee  0:15\n", "Bo Ray  1:15\n"),
    "rev": ("Jo Kim: (00:01)\n", "Ann Lee: (00:15)\n", "Bo Ray: (01:15)\n"),
    "teams": tuple(f"0:0:1.0 --> 0:0:5.2\n{name}\n" for name in ("Jo Kim", "Ann Lee", "Bo Ray")),
    "teams, surname first": ("Kim, Jo   0:01\n", "Lee, Ann   0:15\n", "Ray, Bo   1:15\n"),
    "senedd": ("Jo Kim AS 13:30:00\n", "Ann Lee AS 13:31:02\n", "Bo Ray MS 13:32:10\n"),
    "time and length below": tuple(f"{x}\n00:00:01-00:00:05 (4 sec)\n" for x in ("Jo Kim", "Ann Lee", "Bo Ray")),
    "time below": ("Jo Kim\n00:01\n", "Ann Lee\n00:15\n", "Bo Ray\n01:15\n"),
    "time first": ("[00:00:01] Jo Kim: ", "[00:00:15] Ann Lee: ", "[00:01:15] Bo Ray: "),
    "zoom": ("[Jo Kim] 10:00:01\n", "[Ann Lee] 10:00:15\n", "[Bo Ray] 10:01:15\n"),
    "brackets": ("[Jo Kim] ", "[Ann Lee] ", "[Bo Ray] "),
    "own line": ("Jo Kim\n", "Ann Lee\n", "Bo Ray\n"),
    "own line, capitals": ("JO KIM\n\n", "ANN LEE\n\n", "BO RAY\n\n"),
    "dashes": ("Jo Kim - ", "Ann Lee - ", "Bo Ray - "),
    "tabs": ("Jo Kim\t", "Ann Lee\t", "Bo Ray\t"),
    "bold": ("**Jo Kim:** ", "**Ann Lee:** ", "**Bo Ray:** "),
    "bars": ("Jo Kim ¦ ", "Ann Lee ¦ ", "Bo Ray ¦ "),
    "headings": ("## Jo Kim\n", "## Ann Lee\n", "## Bo Ray\n"),
    "numbered lines": ("1 Jo Kim: ", "2 Ann Lee: ", "3 Bo Ray: "),
    "magazine": ("Jo Kim: ", "Ann Lee: |AL: ", "Bo Ray: |BR: "),
    "everyday names": ("Will Young\n", "Ann Lee\n", "Mark King\n"),
    "first names": ("Jo: ", "Ann: ", "Bo: "),
    "lower case": ("interviewer: ", "lee: ", "ray: "),
}  # fmt: skip
SAID = [
    (0, "Welcome to the hall."),
    (1, "Cut the fare.\n\nAnd cut it now."),
    (2, "Plant an orchard.\n\nAnd plant it now."),
    (1, "The library stays."),
    (2, "The orchard first."),
    (1, "Not so."),
]
LEE = "cut the fare and cut it now the library stays not so"
RAY = "plant an orchard and plant it now the orchard first"


def exchange(labels, gap="\n\n"):
    forms, turns = [label.split("|") for label in labels], []
    for voice, said in SAID:
        label = forms[voice].pop(0) if len(forms[voice]) > 1 else forms[voice][0]
        turns.append(label.replace("¦", "|") + said)
    return gap.join(turns)


def counted(text, left_out):
    kept = " ".join(text[start:end] for start, end in outside(left_out, len(text)))
    return " ".join(re.findall(r"\w+", kept.lower()))


def own(text, speaker="Ann Lee", **cast):
    return counted(text, Transcript(text, speaker, Cast(**cast)).left_out())


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
@pytest.mark.parametrize("style", STYLES)
def test_only_the_speaker_s_turns_count(style, gap):
    assert own(exchange(STYLES[style], gap)) == LEE


@pytest.mark.parametrize("style", STYLES)
def test_after_a_long_introduction(style):
    text = f"{PROSE}\n\n{exchange(STYLES[style])}"
    assert own(text) == f"{counted(PROSE, ())} {LEE}"


@pytest.mark.parametrize("before", ["", f"{PROSE}\n\n"], ids=["at once", "late"])
@pytest.mark.parametrize("style", STYLES)
def test_a_split_needs_no_speaker(style, before):
    transcript = Transcript(before + exchange(STYLES[style]), labelled=True)
    assert [counted(*transcript.words_of(name)) for name in transcript.speakers[-2:]] == [LEE, RAY]


@pytest.mark.parametrize(
    "form",
    ["SPEAKER_0{}: ", "[SPEAKER_0{}]: ", "[SPEAKER_0{}] ", "Speaker {}  0:15\n", "spk_{}: ",
     "[00:01.000 --> 00:02.000] SPEAKER_0{}: ", "Speaker {}\n", "S{}: "],
)  # fmt: skip
def test_numbered_voices(form):
    text = exchange([form.format(n) for n in range(3)])
    speakers = Transcript(text, labelled=True).speakers
    assert len(speakers) == 3
    assert own(text, "", own=[speakers[1]]) == LEE


@pytest.mark.parametrize(
    "names", [("Ведущий", "Анна Ли", "Борис Рэй"), ("المذيع", "آن لي", "بو راي")]
)
def test_other_scripts(names):
    assert own(exchange([f"{name}: " for name in names]), names[1]) == LEE


def test_speech_recognition_with_no_punctuation():
    assert own("Bo Ray: so why\nAnn Lee: cut the\nAnn Lee: fare\nBo Ray: no") == "cut the fare"


def test_the_last_turn_and_a_long_one_after_an_introduction():
    text = f"{PROSE}\n\nLEE: Yes.\n\nKIM: {PROSE}\n\n{PROSE}\n\nLEE: So.\n\nRAY: No.\n\nNever."
    assert own(text) == f"{counted(PROSE, ())} yes so"
    assert own(f"{text}\n\nA video is here.").endswith("a video is here")


@pytest.mark.parametrize(
    ("label", "speaker"), [("REP. MIKE LEE", "Michael R. Lee (OH)"), ("Sen. Dan Lee", "Daniel Lee")]
)
def test_a_short_first_name_is_the_speaker_s(label, speaker):
    assert own(exchange(["KIM: ", f"{label}: ", "RAY: "]), speaker) == LEE


def test_a_name_on_its_own_line_before_a_sentence_of_one_word():
    text = exchange(STYLES["own line"]).replace("The orchard", "Absolutely. The orchard")
    assert own(text) == LEE


def test_a_president_is_named_in_two_ways():
    assert own(exchange(["Q. ", "The President. |President Lee. ", "President Ray. "])) == LEE


def test_namesakes_in_the_record():
    text = "  Mr. LEE of Ohio. Yes.\n  Mr. LEE of Utah. No.\n  Mr. LEE of Ohio. Yes."
    assert own(text) == "yes yes"


@pytest.mark.parametrize("heading", ["Harbour Dues", "Housing", "Privatisation"])
def test_a_heading_inside_a_turn(heading):
    text = (
        f"Bo Ray: Why?\nAnn Lee: See.\n{heading}: The harbour dues fall.\nBo Ray: No.\nAnn Lee: So."
    )
    assert own(text) == f"see {heading.lower()} the harbour dues fall so"


def test_the_user_names_labels_of_any_shape():
    text = exchange(["kim => ", "lee => ", "ray => "])
    assert own(text, own=["lee"], others=["ray", "kim"]) == LEE


def test_the_user_says_that_a_label_is_only_words():
    text = "LEE: My list.\nFERRIES: More.\nLEE: And so on.\nRAY: No.\nLEE: Yes."
    assert own(text, words=["Ferries"]) == "my list ferries more and so on yes"


@pytest.mark.parametrize(
    "text",
    [
        "Our list.\n\nP. Paths get trees.\n\nQ. Quays get lamps.\n\nR. Roads get both.",
        "Our list.\n\nA: Arts get halls.\n\nB: Buses get lanes.\n\nQ: Quays get lamps.\n\nR: Too.",
        "INTRODUCTION: We stand.\nPLEDGE 1: We build.\nOUR PLAN:\n\nPLEDGE 2: We mend.",
        f"Contents\n\nFerries\n\nOrchards\n\nWharves\n\nFerries\n{PROSE}\n\nOrchards\n{PROSE}\n\nWharves\n{PROSE}",
        "The Problem\nFares rose.\n\nOur Answer\nWe cut them.\n\nThe Problem\nRents rose.\n\nOur Answer\nSo too.",
        f"WASHINGTON – {PROSE}\n\nDAYTON – {PROSE}\n\nWASHINGTON – {PROSE}\n\nDAYTON – {PROSE}",
        "Mr. Speaker. I rise today.\n\nMr. President. I rise again.\n\nMr. Speaker. I yield.",
        "Thank you.\n\nGod Bless America.\n\nThank you.\n\nGod Bless America.\n\nGoodnight.",
        "Senator Ray, let me say this: no.\n\nGovernor Kim, I ask you: why?",
        "Question: who pays? We do.\n\nQuestion: who gains? They do.",
        "I yield to my friend,\nMr. RAY. He is right.",
        "Rep. Ray – Cuts the fare.\n\nRep. Lee – Plants trees.\n\nRep. Kim – Mends roads.",
        "Ms. Kim. Thank you.\n\nMr. Speaker, Ohio deserves to grow.\n\nThe FBI, Congress and all agree.",
        "The Honorable Bo Ray\nChancellor\n12 Quay Street\n\nWe write to you.\n\nSenator Ann Lee\nRanking Member",
        "Lee, Kim Introduce Ferry Bill: it is law.\n\nSenator Ann Lee, a nurse, released this: yes.",
        "Nome: $5 for a quay.\nSitka: $9 for a road.\nNome: $2 for a hall.\nSitka: $1 for a bus.",
    ],
    ids=range(16),
)  # fmt: skip
@pytest.mark.parametrize("speaker", ["", "Ann Lee"])
def test_headings_lists_and_addresses_are_words(text, speaker):
    assert Transcript(text, speaker).left_out() == ()


def test_parties_that_a_manifesto_compares_are_not_speakers():
    text = "Vote ABC now, for the ABC can and the XYZ cannot, as the XYZ knows.\n\n"
    text += "XYZ: They raised it.\n\nABC: We cut it.\n\nXYZ: They shut it.\n\nABC: We opened it."
    assert Transcript(text, "ABC").left_out() == ()


def test_a_release_keeps_its_prose_around_an_exchange():
    text = (
        f"ICYMI: Lee Asks About Fares\n\n{PROSE}\n\nLEE: “Why?”\n\nRAY: “Costs.”\n\nShe pressed him."
        "\n\nLEE: “Truly?”\n\nRAY: “Yes.”\n\nShe will write to him."
    )
    assert own(text).endswith("why she pressed him truly she will write to him")
    assert own(text).startswith("icymi lee asks")


def test_every_author_s_turns_count():
    text = "Ann: Cut it.\n\nBo: Plant it.\n\nAnn: No.\n\nBo: Yes."
    assert own(text, "Ann Lee, Bo Ray") == "cut it plant it no yes"


@pytest.mark.parametrize(
    ("top", "label", "question"),
    [
        ("", "JO KIM, NBC HOST: ", "Go on."),
        ("", "Mr. Kim. ", "And the fare?"),
        ("MODERATOR:\nJo Kim (NBC)\n\n", "KIM: ", "Go on."),
    ],
)
def test_moderators_get_no_document(top, label, question):
    answers = ["Senator Lee. ", "Governor Ray. "] if label[-2] == "." else ["LEE: ", "RAY: "]
    text = top + "\n".join(f"{label}{question}\n{who}We will cut it." for who in answers * 2)
    assert Transcript(text, labelled=True).speakers == ("Lee", "Ray")
    assert len(Transcript(text, "", Cast(own=["Kim"]), True).speakers) == 3


def ferry_fares(text):
    document = Document("", text, left_out=Transcript(text).left_out())
    return len(find_matches(tokenise([document], TextSettings()), ["ferri_fare"]).cue)


def test_a_senator_who_asks_the_questions_is_no_moderator():
    text = "Senator Lee. Why?\nDr. Ray. It costs much more now.\n" * 3
    assert Transcript(text, labelled=True).speakers == ("Lee", "Ray")


@pytest.mark.parametrize(
    "mark",
    [" (01:15) ", " [1:15] ", " [00:01:15.200] ", "\n0:04\n", "\n00:01:15 ", " #00:01:15-2# ",
     "\n\n[[Page H101]]\n\n", " [p. 12] ", "\n\nPage 2 of 9\n\n", "\n\n- 2 -\n\n", "\n{time}  1015\n",
     "\n\n2\n00:00:01,000 --> 00:00:02,000\n", "\n\n3 Jun 2008 : Column 12\n\n", "\n\n4.15 pm\n\n",
     " {01:15} ", "\n1 minute, 15 seconds\n", "\n\n12 | Page\n\n", "\n\nPage | 3\n\n", "\n\n10.30 a.m.\n\n",
     "\n\n● (1405)\n\n", "\n\n[Time: 14:05]\n\n"],
)  # fmt: skip
def test_times_and_page_marks_are_no_words_and_cut_no_phrase(mark):
    text = f"We cut the ferry{mark}fare.{mark}Yes."
    assert ferry_fares(text) == 1
    assert own(text) == "we cut the ferry fare yes"


def test_bare_page_numbers_and_a_running_clock():
    pages = "".join(f"{PROSE}the ferry\n\n{n}\n\nfare. " for n in (7, 8, 9))
    assert ferry_fares(pages) == 3
    assert ferry_fares("We cut the ferry (APPLAUSE) fare.") == 0
    assert own("We (1:02) cut (1:30) the (2:05) fare") == "we cut the fare"


@pytest.mark.parametrize(
    "text",
    ["See John (3:16) and Luke (4:18).", "Steps\n1\nPlan\n2\nBuild\n3\nRest", "At\n10:30 we vote."],
)
def test_verses_lists_and_hours_are_words(text):
    assert Transcript(text).left_out() == ()


@pytest.mark.parametrize("style", STYLES)
def test_a_correction_keeps_the_voices_that_the_import_chose(style):
    old = exchange(STYLES[style])
    ray = Transcript(old, labelled=True).speakers[-1]
    left_out = Transcript(old, "", Cast(own=[ray])).left_out()
    new = old.replace("Cut the", "Halve the").replace("first", "comes first")
    spans = after_correction(old, left_out, new, "The challenger")
    assert counted(new, spans) == RAY.replace("first", "comes first")


def test_a_correction_keeps_every_voice_if_all_counted():
    old = "MODERATOR: Begin.\nLEE: Yes.\nRAY: No."
    new = old + "\nKIM: Perhaps."
    spans = after_correction(old, Transcript(old, "Lee").markup(), new, "Lee")
    assert counted(new, spans) == "begin yes no perhaps"


@pytest.mark.parametrize(
    ("name", "words"), [("Candidate A", LEE), ("Ann B. Lee", LEE), ("", LEE), ("Bo Ray", RAY)]
)
def test_only_the_name_of_another_voice_changes_whose_words_count(name, words):
    text = exchange(STYLES["cnn"])
    left_out = Transcript(text, "Ann Lee").left_out()
    assert counted(text, after_renaming(text, left_out, "Ann Lee", name)) == words


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece",
    ["A", "Aa ", "A. ", "(", "(a(b)", "Aa: ", "\nAa\n", "\n", " ", "1:", "\n0:01", "Aa, ", "\nAa (b) ",
     '\nLEE: "a\nRAY: b', "\nAa Bb. Cc", ":", "\nLEE: a.\nAa{0} Bb: c.", "\nMr. A{0}X. Yes."],
)  # fmt: skip
def test_time_grows_with_the_text_and_no_faster(piece):
    letters = str.maketrans("0123456789", "ABCDEFGHIJ")
    text = "".join(piece.format(str(n).translate(letters)) for n in range(30_000 // len(piece)))
    started = time.process_time()
    transcript = Transcript(text, "Lee")
    after_correction(text, transcript.left_out(), text, "Lee")
    assert transcript.speakers is not None
    assert time.process_time() - started < 5
