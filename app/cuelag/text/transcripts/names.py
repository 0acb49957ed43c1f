"""What a label's name says: a person, an office, a role, or only a heading."""

# ruff: noqa: SIM905

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache

from cuelag.text.languages import TITLES as _COMMON_TITLES
from cuelag.text.languages import english_words
from cuelag.text.transcripts.directions import folded

ABBREVIATIONS = """
    mr mrs ms dr sen rep gov pres hon rt rev jr sr sra srta m mme mlle prof gen lt col adm amb sec
    capt maj sgt cpl fr st abg dep mag ing dhr mevr parl ret
    """.split()
"""Titles that are written with a full stop."""

_HONOURS = """
    vice prime former acting honorable honourable madam dame baroness ambassador admiral director
    professor councillor councilmember attorney leader heer abgeordneter abgeordnete deputado
    deputada diputado diputada poseł senador senadora rapporteur rapporteure secrétaire
    """.split()
WRITTEN_TITLES = frozenset({*_COMMON_TITLES, *ABBREVIATIONS, *_HONOURS})
TITLES = frozenset(map(folded, WRITTEN_TITLES))
_ARTICLES = frozenset("the el la le de o a an".split())

CROWD = re.compile(
    r"(?:the )?(?:audience|crowd)(?: members?)?|(?:some |several |an )?hon members?|voices?"
    r"|(?:some |several )?(?:noble lords|deputies|honourable members)"
)
ROLE = re.compile(
    rf"q|(?:the )?(?:moderator|reporter|interviewer|announcer|protester|heckler)(?: \d+)?"
    rf"|(?:unidentified|unknown)(?: (?!speaker)\w+){{1,2}}|{CROWD.pattern}"
    r"|the (?:acting )?(?:presiding officer|(?:speaker|president) pro tempore)|the acting chair\w*"
)
"""Never the speaker, and a label wherever it stands."""

WEAK_ROLE = re.compile(
    r"""question(?:er)?|host|anchor|caller|operator|unknown|frage|moderat\w+|journalist\w*
    | (?:the\ |mr\ |hon\ |madam\ |(?:m|mme)\ l[ae]\ |(?:el|la|o|a)\ s\w+\ |de\ )?
      (?:acting\ |deputy\ |temporary\ |assistant\ |lord\ )*
      (?:speaker|chair(?:man|woman|person)?|clerk|presiding\ officer|convener|voorzitter
        |(?:vice)?president[ea]|presidenten|marszałek|talmannen|formanden)
    | (?:m\ le\ )?president | an\ (?:leas\ )?(?:ceann\ comhairle|cathaoirleach)
    | (?:(?:vize|alters)?prasident(?:in)?|wicemarszałek)\ .+""",
    re.VERBOSE,
)
"""Chairs and questioners, whose names are also ordinary words. They are labels in a dialogue."""

OFFICE = re.compile(
    r"a|answer|antwort|the (?:vice )?president|(?:the )?prime minister|the taoiseach"
)
"""What the speaker may be called instead of their name."""

NUMBERED = re.compile(
    r"(?:speaker|spk|s|sprecher(?:in)?|locuteur|orador|hablante|participant|respondent|person"
    r"|voice|guest) ?(?:\d+|\b[a-z])|(?:unknown|unidentified) speaker(?: \d+)?"
)
"""A voice as transcription software names it."""

_HEADINGS = frozenset(
    """
    first second third fourth fifth finally one two three four five six seven eight nine ten note
    fact myth truth remember look listen imagine quote example problem solution result reality
    update summary background description objective headline source title subject topic date time
    location contact participants transcript release step point part section number another again
    here this that is are was it i we you they my our your and but so to in on as said say yes no
    economy education energy health care security immigration taxes jobs policy introduction
    conclusion foreword preface overview chapter article appendix table figure pledge goal aim
    priority proposal action recommendation issue challenge claim plan promise results remarks
    statement excerpt excerpts highlights icymi watch read video audio photo related more breaking
    am pm name amount what when where who why how re cc byline length language moderators sponsors
    speakers thank thanks dear sincerely january february october november december monday tuesday
    wednesday thursday friday saturday sunday housing transport trade crime defence defense
    welfare pensions tourism industry farming fisheries culture schools families veterans budget
    europe climate medicare medicaid infrastructure agriculture winner loser rsvp logistics
    """.split()
)
_DATE_OR_SUBJECT = re.compile(
    r"(?:march|april|may|june|july|august|september) \d+|\w{4,}(?:tions?|ments?|ism|ities|ology)"
    r"|labour|tories|(?:conservative|liberal|democrat|republican)s"
)
_FIRST_NAMES = frozenset(
    """
    john mark will bill jack frank nick rob bob pat sue rose grace hope faith joy dawn grant rich
    chuck guy don tom joe mike max ben harry charlie jimmy billy tommy bobby peter martin carol
    """.split()
)
_SHORT_NAMES = frozenset(
    """
    mike=michael jim=james bob=robert bill=william tom=thomas joe=joseph dick=richard rick=richard
    chuck=charles ted=edward ed=edward al=albert tony=anthony steve=stephen steve=steven dave=david
    pete=peter andy=andrew nick=nicholas jack=john hank=henry bernie=bernard liz=elizabeth
    debbie=deborah kathy=katherine maggie=margaret
    """.split()
)
# In pyspellchecker's list, about 3,000 words are used more often than this.
_COMMON_WORD_USES = 22_000
# Comparing namesakes takes cubic time.
_MOST_NAMESAKES = 20


@lru_cache(maxsize=10_000)
def key_of(name: str) -> str:
    """One spelling for "Sen. O’Neill" and "SEN O'NEILL"."""
    return " ".join(re.findall(r"[^\W_]+", folded(name)))


@lru_cache(maxsize=10_000)
def name_words(key: str) -> list[str]:
    """A key's words, without titles, initials and the "of Ohio" that tells namesakes apart."""
    words = key.partition(" of ")[0].split()
    return [w for w in words if w not in TITLES and w not in _ARTICLES and len(w) > 1]


def is_titled(key: str) -> bool:
    """Whether a key is a title and a name, as "el senor perez" is and "mr speaker" is not."""
    first = next((word for word in key.split() if word not in _ARTICLES), "")
    return first in TITLES and bool(name_words(key))


@lru_cache(maxsize=10_000)
def is_role(key: str) -> bool:
    """Whether a key stands for a chair, a questioner or the audience."""
    return bool(ROLE.fullmatch(key) or WEAK_ROLE.fullmatch(key))


@lru_cache(maxsize=10_000)
def is_heading(key: str) -> bool:
    """Whether a key holds a word that headings have and names do not."""
    if OFFICE.fullmatch(key) or NUMBERED.fullmatch(key) or is_role(key):
        return False
    if key.startswith(("the minister", "the secretary", "the parliamentary", "the first l")):
        return False
    words = key.split()
    if words[0] in ("mr", "mrs", "ms", "dr", "sen", "rep") and len(words) == 2 and name_words(key):
        return False
    heading = _HEADINGS.intersection(words) or _DATE_OR_SUBJECT.fullmatch(key)
    return bool(heading or not name_words(key))


def is_common_phrase(key: str) -> bool:
    """Whether all of a key's words are everyday English, as those of "clean water" are."""
    words = key.split()
    return words[0] not in _FIRST_NAMES and all(
        word.isdigit() or english_words()[word] > _COMMON_WORD_USES for word in words
    )


def same_person(one: str, other: str) -> bool:
    """Whether two keys may be one person's, as "sen obama" and "barack obama" are."""
    if one == other:
        return True
    if any(re.search(r"\d", key) or NUMBERED.fullmatch(key) for key in (one, other)):
        return False
    places = {key.partition(" of ")[2] for key in (one, other)} - {""}
    short, long = sorted((name_words(one), name_words(other)), key=len)
    return bool(short) and set(short) <= set(long) and len(places) < 2


def surname(key: str) -> str:
    """What a person's labels share, however fully they name them."""
    names = name_words(key)
    return names[-1] if names and not NUMBERED.fullmatch(key) else key


def own_keys(text: str, written: Mapping[str, str], uses: Counter[str], speaker: str) -> set[str]:
    """The keys that stand for the speaker: their name, their initials, or else their office.

    `written` gives each key as the text spells it, and `uses` how many turns it opens.
    """
    plain = re.sub(r"\(.*?\)|,? (?:Jr|Sr|II|III)\b\.?", "", speaker)
    authors = re.split(r"[,;&]| and ", plain)
    if len(authors) > 1 and all(len(author.split()) > 1 for author in authors):
        return set().union(*(own_keys(text, written, uses, author) for author in authors))
    speaker = key_of(" ".join(reversed(plain.split(",", 1))))
    if not speaker:
        return set()
    names = name_words(speaker)
    initials = f"{names[0][0]}.?{names[-1][0]}" if len(names) > 1 else "(?!)"
    own = {
        key
        for key, name in written.items()
        if (same_person(key, speaker) and set(names[-1:]) <= set(key.split()))
        or (name.isupper() and re.fullmatch(initials, key))
        or _is_first_name(key, names, text, written)
    }
    own = own or {key for key in written if _is_familiar(name_words(key), names)}
    # "Mr. LEE of Ohio" and "Mr. LEE of Utah" are two people.
    if len({key.partition(" of ")[2] for key in own} - {""}) > 1:
        own = {max(sorted(own), key=uses.__getitem__)}
    offices = {key for key in uses if OFFICE.fullmatch(key)}
    if "a" in offices and not {"q", "question"} & uses.keys():
        offices.remove("a")
    # "MRS. OBAMA" beside "MR. OBAMA" or "THE PRESIDENT" is someone else. Whoever speaks more
    # often is taken for the speaker.
    wives = {key for key in own if key.startswith("mrs ")}
    rivals = {key for key in own if key.startswith("mr ")} | (offices - {"a", "answer"})
    if wives and rivals:
        more = sum(map(uses.__getitem__, wives)) > sum(map(uses.__getitem__, rivals))
        own = own - rivals if more else own - wives
    # At a joint news conference, "The President" becomes "President Lee".
    own |= {office for office in offices if any(key.startswith(f"{office[4:]} ") for key in own)}
    return own or (offices if len(offices) == 1 else set())


def _is_familiar(label: list[str], names: list[str]) -> bool:
    """Whether a label has the speaker's surname, and a short form of their first name."""
    if len(label) < 2 or len(names) < 2 or label[-1] != names[-1]:
        return False
    short, long = sorted((label[0], names[0]), key=len)
    # "Paul" is short for no "Paula".
    return (len(short) > 2 and long[len(short) + 1 :] != "" and long.startswith(short)) or (
        f"{short}={long}" in _SHORT_NAMES
    )


def _is_first_name(key: str, names: list[str], text: str, written: Mapping[str, str]) -> bool:
    """Whether a key is the speaker's first name, as the metadata or else the text gives it."""
    if len(names) > 1:
        fits = key == names[0] and not is_common_phrase(key)
    else:
        fits = bool(names) and names[0] in written and key in _words_before(names[0].title(), text)
    return fits and not any(other.endswith(f" {key}") for other in written)


@lru_cache(maxsize=1)
def _words_before(name: str, text: str) -> set[str]:
    return {key_of(word) for word in re.findall(rf"\b([A-Z][a-z]+) {re.escape(name)}\b", text)}


def people(written: Mapping[str, str]) -> dict[str, str]:
    """A name for each key. "OBAMA" takes the name of "BARACK OBAMA", if it fits no other."""
    names, namesakes = {}, defaultdict(list)
    for key in written:
        namesakes[surname(key)].append(key)
    for key in written:
        family = namesakes[surname(key)]
        alike = (
            [key] if len(family) > _MOST_NAMESAKES else [k for k in family if same_person(key, k)]
        )
        clash = any(not same_person(one, other) for one in alike for other in alike)
        if clash or {"mr", "mrs"} <= {other.split()[0] for other in alike}:
            words = written[key].split()
        else:
            fullest = max(alike, key=lambda other: (len(name_words(other)), len(other)))
            words = written[fullest].split()
            if is_titled(fullest) and not is_role(fullest):
                while key_of(words[0]) in TITLES | {"the", "el", "la", "o"} or (
                    len(words) > 2 and key_of(words[1]) in TITLES
                ):
                    del words[0]
        name = " ".join(word.title() if word[-2:].isupper() else word for word in words)
        names[key] = re.sub(r"\bMc(\w)", lambda found: f"Mc{found[1].upper()}", name)
    for key in names:
        if initials(key) in names and not written[initials(key)].istitle():
            names[initials(key)] = names[key]
    return names


def initials(key: str) -> str:
    """What a magazine calls someone after their first turn, or "" for a single name."""
    words = name_words(key)
    return "".join(word[0] for word in words) if len(words) > 1 else ""
