"""What differs between languages: the stemmer and the stop words."""

# ruff: noqa: SIM905

from collections import Counter
from functools import cache

from cuelag.errors import InputError

LANGUAGES = {
    "ar": "Arabic",
    "hy": "Armenian",
    "eu": "Basque",
    "ca": "Catalan",
    "cs": "Czech",
    "da": "Danish",
    "nl": "Dutch",
    "en": "English",
    "eo": "Esperanto",
    "et": "Estonian",
    "fi": "Finnish",
    "fr": "French",
    "de": "German",
    "el": "Greek",
    "hi": "Hindi",
    "hu": "Hungarian",
    "id": "Indonesian",
    "ga": "Irish",
    "it": "Italian",
    "lt": "Lithuanian",
    "ne": "Nepali",
    "no": "Norwegian",
    "fa": "Persian",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sr": "Serbian",
    "st": "Sesotho",
    "es": "Spanish",
    "sv": "Swedish",
    "ta": "Tamil",
    "tr": "Turkish",
    "yi": "Yiddish",
}

# The paper's authors used the original Porter stemmer, so their published cues match ours.
STEMMERS = {code: name.lower() for code, name in LANGUAGES.items()} | {"en": "porter"}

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
    "fr": """
    à afin ai ainsi alors as au aussi aux avaient avait avec avez avoir avons c' ça car ce ceci
    cela celle celles celui ces cet cette ceux chez comme d' dans de des donc dont du elle elles en
    entre es est et étaient était êtes être eu eux il ils j' je jusqu' l' la le les leur leurs
    lorsqu' lorsque lui m' ma mais me même mes moi mon n' ne ni nos notre nous on ont ou où par
    parce pas plus pour puisqu' qu' quand que quel quelle qui quoi s' sa sans se sera ses si soit
    sommes son sont sous suis sur t' ta te tes toi ton tous tout toute toutes très tu un une vos
    votre vous y
    """,
    "de": """
    aber alle als also am an auch auf aus bei beim bin bis da damit dann das dass dem den denn der
    des die dies diese diesem diesen dieser dieses doch du durch ein eine einem einen einer eines
    er es euch für gegen habe haben hat hatte hier ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im
    in ins ist ja kann kein keine können man mein meine mich mir mit muss müssen nach nicht noch
    nun nur ob oder ohne schon sehr sein seine seinen seiner sich sie sind so soll sondern über um
    und uns unser unsere unserem unseren unserer unter vom von vor war waren was weil wenn wer
    werden wie wir wird wo wurde wurden zu zum zur zwischen
    """,
    "es": """
    a al algo ante aquí así como con cual cuando de del desde donde e el él ella ellas ellos en
    entre era eran es esa esas ese eso esos esta está estamos están estas este esto estos fue
    fueron ha había han has hasta hay he hemos la las le les lo los más me mi mí mis muy ni no nos
    nosotros nuestra nuestras nuestro nuestros o os para pero por porque que qué quien se sea ser
    si sí sido sin sino sobre somos son soy su sus también te toda todas todo todos tu tú u un una
    unas unos usted ustedes y ya yo
    """,
    "it": """
    a abbiamo ad agli ai al all' alla alle allo anche c' che chi ci ciò coi col come con cui d' da
    dagli dai dal dall' dalla dalle degli dei del dell' della delle dello di dove e è ed era erano
    essere fra gli ha hanno ho i il in io l' la le lei li lo loro lui m' ma mi mia mio ne né negli
    nei nel nell' nella nelle nello noi non nostra nostre nostri nostro o per perché più quando
    quel quell' quella quelle quelli quello quest' questa queste questi questo s' se si sia siamo
    sono su sua sue sugli sui sul sull' sulla sulle suo suoi ti tra tu tutti tutto un un' una uno
    vi voi
    """,
    "pt": """
    a à ao aos aquela aquele as às até com como da das de dela dele deles do dos e é ela elas ele
    eles em entre era eram essa essas esse esses esta está estamos estão estas este estes eu foi
    foram há isso isto já lhe lhes mais mas me mesmo meu minha muito na não nas nem no nos nós
    nossa nossas nosso nossos num numa o onde os ou para pela pelas pelo pelos por porque qual
    quando que quem são se seja sem ser seu seus só sobre somos sou sua suas também te tem têm
    temos tenho todos tu um uma você vocês
    """,
    "nl": """
    aan al alle als bij daar dan dat de deze die dit doch door dus een en er geen had hadden heb
    hebben heeft hem hen het hier hij hoe hun ik in is je jij jullie kan kunnen maar me men met mij
    mijn moet moeten na naar niet nog nu of om omdat ons onze ook op over te tegen toch toen tot u
    uit uw van voor waar want waren was wat we wel werd wie wij worden wordt zal ze zich zij zijn
    zo zonder zou zullen
    """,
    "sv": """
    alla allt än är att av blev bli blir då där de dem den denna deras dess dessa det detta dig din
    du efter eller en er ett för från ha hade han hans har här henne hennes hon honom hur i inte
    jag kan man med men mig min mot mycket när ni nu och också om oss över på så sig sin sina sitt
    ska skulle som till under upp ut utan vad var vår vara våra varit vårt vi vid vilka vilket
    """,
    "da": """
    af alle alt at blev blive bliver da de dem den denne der deres det dette dig din disse du efter
    eller en end er et for fra ham han hans har havde have hende her hun hvad hvis hvor i ikke jeg
    jo kan man med meget men mig min mod når ned noget nu og også om op os over på så sig sin sine
    skal som til ud under var være været ved vi vil vores
    """,
    "no": """
    å alle at av bare ble bli blir da de deg dem den denne der dere deres det dette din disse du
    eller en enn er et etter for fra ha hadde han hans har henne her hun hva hvis hvor i ikke jeg
    kan man med meg men min mot må nå når noe og også om opp oss over på så seg sin sine skal som
    til under ut var vår våre vårt være vært ved vi vil
    """,
    "fi": """
    ei eivät emme en et että he heidän hän hänen ja jo joka jonka jos jotka kaikki kanssa koska
    kuin kun me meidän meillä mikä minä minun mitä mukaan mutta myös ne niiden niin nyt nämä ole
    olemme olen oli olisi olivat olla ollut on ovat se sekä sen siinä siitä sinä sitä tai te teidän
    tämä tämän tässä tätä vaan vai vain vielä
    """,
    "pl": """
    a aby ale ani bo by być był była było były będzie bez co czy dla do gdy go i ich im ja jak jako
    je jego jej jest jestem jesteśmy jeśli już która które którego której który których ma mi mnie
    my na nad nam nas nasz nasza nasze naszych nie niż o od on ona one oni oraz po pod przed przez
    przy się są ta tak także te tego tej ten też to tu tych tylko tym u w we więc z za ze że żeby
    """,
    "ru": """
    а без бы был была были было быть в вам вас ведь во вот все всё всех вы где да для до его ее её
    если есть еще ещё же за и из или им их к как когда которая которые который кто ли мне мы на над
    нам нас наш наша наши не нет ни но о об он она они оно от по под при с со так также там то того
    тоже только ты у уже чем что чтобы эта эти это этого этой этом этот я
    """,
}


def check_language(language: str) -> None:
    """Refuse a language that has no stemmer."""
    if language not in STEMMERS:
        raise InputError(f"There is no stemmer for {language!r}. Use one of {', '.join(STEMMERS)}.")


@cache
def english_words() -> Counter[str]:
    """How often each English word is used, by pyspellchecker's word list."""
    from spellchecker import SpellChecker

    return Counter(SpellChecker(language="en").word_frequency.dictionary)
