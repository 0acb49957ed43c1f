"""What differs between languages: the stemmer and the stop words."""

from cuelag.errors import InputError

# The paper's authors used the original Porter stemmer, so their published cues match ours.
STEMMERS = {"en": "porter"}

ELIDING = frozenset({"fr", "it", "ca"})

# Titles that go before a surname. A full stop after a short one does not end a name.
TITLES = """
    mr mrs ms miss dr sen rep gov pres senator representative congressman congresswoman governor
    president secretary mayor speaker chairman chairwoman judge justice general minister deputy
    chancellor taoiseach lord lady sir m mme monsieur madame président ministre herr frau kanzler
    kanzlerin sr sra señor señora presidente ministro signor signora onorevole meneer mevrouw
""".split()

STOP_WORDS = {
    "en": """
    a about above after again against all also am an and any are aren't as at be because been
    before being below between both but by can can't cannot could couldn't did didn't do does
    doesn't doing don't down during each few for from further had hadn't has hasn't have haven't
    having he he'd he'll her here hers herself him himself his how i i'd i'll i'm i've if in into
    is isn't it its itself just let may me might more most must my myself no nor not now of off on
    once only or other ought our ours ourselves out over own same shall she she'd she'll should
    shouldn't so some such than that the their theirs them themselves then there these they they'd
    they'll they're they've this those through to too under until up upon us very was wasn't we
    we'd we'll we're we've were weren't what when where which while who whom whose why will with
    won't would wouldn't you you'd you'll you're you've your yours yourself yourselves
    """,
}


def check_language(language: str) -> None:
    """Refuse a language that has no stemmer."""
    if language not in STEMMERS:
        raise InputError(f"There is no stemmer for {language!r}. Use one of {', '.join(STEMMERS)}.")
