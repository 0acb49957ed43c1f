"""The patterns of a label: a name, any details, and something that ends it."""

from cuelag.text.transcripts.lazy import compile_lazily
from cuelag.text.transcripts.marks import TIME
from cuelag.text.transcripts.names import ABBREVIATIONS, WRITTEN_TITLES

SENTENCE_END = r"""[.?!)\]…]["'”’»]?"""

_CAPITALS = "".join(c for c in map(chr, [*range(0x590), *range(0x1E00, 0x2000)]) if c.isupper())
CAPITAL = f"[{_CAPITALS}]"
_PARTICLES = "van von vom zu de del della di da dos do du der den ter la le of for and the bin al y"
LOWER_WORDS = {*_PARTICLES.split(), *WRITTEN_TITLES, "pro", "tempore", "voorzitter", "présidente"}
_WORD = (
    rf"(?:(?=\w{{1,5}}+\.)(?i:{'|'.join(ABBREVIATIONS)})\.ª?|(?:{CAPITAL}\.)++"
    rf"|(?:d['’]|al-)?{CAPITAL}[\w'’-]{{0,30}}+)"
)
# The letters after a member's name.
_SEAT = r"(?:MP|MSP|MEP|MLA|MS|AM|AS|TD|MdB|KC|QC)(?=:|[ \t]*\n| +[(\[\d])"
_LATER_WORD = (
    rf"(?:(?!{_SEAT}){_WORD}|#?\d{{1,2}}\b(?!:\d)|(?:{'|'.join(sorted(LOWER_WORDS))}|members?)\b)"
)
NAME = rf"(?={CAPITAL}){_WORD}(?:[ \xa0]{{1,2}}{_LATER_WORD}){{0,11}}"
BRACKETS = r"\((?:[^()]|\([^()]{1,40}\)){1,100}+\)|\[[^\[\]\n]{1,60}+\]"
# What follows a comma is a post, as in "JO KIM, CNN ANCHOR", and not a sentence said to Jo Kim.
_POST = (
    rf"(?!I\b)(?:{_WORD}|[\"“]|(?:{'|'.join(sorted(WRITTEN_TITLES))}|host|anchor|moderator)\b)"
    rf"(?:{_WORD}|(?![ \t]{{1,4}}\d\d?:\d)[^:.?!()\[\]\n]){{0,110}}+"
)
_DETAILS = (
    rf"(?P<details>(?:,?[ \t]{{0,4}}(?:{BRACKETS}|{_SEAT}|(?:[-–|•·] )?{TIME})|, {_POST}){{0,4}})"
)
_COLON = r"[^\S\n]?[*_]{0,2}[:：]+[*_]{0,2}(?![\d/])"
_LEAD = (
    rf"[ \t]{{0,24}}+(?P<time>{TIME}[ \t]*+(?:[-–|] )?)?"
    r"(?P<mark><bullet> ?|[>*_#=»§•{@]{1,4}+ ?|[-–—] )?"
    r"(?:(?:Anf\. |[QT])?\d{1,3}(?:\.? +(?=.{3,80}\)[:\n])| +(?=[^\W\d].{2,40}:)))?"
)
# Most lines start with a word and then a plain one, and are passed over at once.
_SENTENCE_START = rf"[\"“]|[A-Z][a-z'’]*+ (?!{_LATER_WORD})[a-z]++[ ,]"
AT_LINE_START = compile_lazily(
    rf"\n(?!\n|{_SENTENCE_START}){_LEAD}(?:"
    rf"[\[<(](?P<enclosed>{NAME})(?: {TIME})?[\]>)](?: {TIME})?(?P<bracket>:?)"
    rf"|(?P<name>(?>{NAME})|[A-Z]){_DETAILS}(?:(?P<colon>{_COLON})"
    rf"|(?P<stop>\.(?: ?[-–—](?= ))?)(?=[ \t]*\n|--|—| +(?:{CAPITAL}|[\d\[(\"“«`'¿¡.…–—-]))"
    r"|(?P<dash> ?(?:--|[–—])(?= ?\S)| -(?= )|\t|(?<=\nQ) (?= *[A-Z]))"
    r"|(?P<sign> ?[|>=/;)}*_]{1,3}+(?=\s))"
    rf"|(?P<line>(?:[ \t]*\n\n?[ \t]*(?:(?:{BRACKETS}) ?|{TIME} ?)++(?=[ \t]*\n)){{0,3}})"
    r"(?=[ \t]*\n))"
    r"|(?P<uncased>[^\W\d][^\s:.,]{0,24}+(?: [^\s:.,]{1,24}+){0,2}+) ?[:：](?=\s))"
)
# With nothing to end it, a name ends at a bracket, or before a word that starts many sentences.
_OPENER = r"""(?:I|We|You|He|She|It|They|The|An?|This|That|These|Those|There|My|Our|What|When|Where
    |Why|How|Who|Which|Is|Are|Was|Were|Do|Does|Did|Has|Have|Can|Could|Would|Should|Shall|If|As|In
    |On|At|To|For|With|But|And|So|Yes|No|Not|Well|Now|Let|Thanks?|Order|Surely|Perhaps|Given
    |(?:Will|May)(?=\ (?:[a-z]|I\b)))\b(?![-.]\w|(?<=\ A)\.)"""
_OPENER = f"(?x:{_OPENER})"
_SHORT_NAME = rf"(?={CAPITAL}){_WORD}(?: (?!{_OPENER}){_LATER_WORD}){{0,5}}+"
UNDELIMITED = compile_lazily(
    rf"\n(?!\n|{_SENTENCE_START})[ \t]{{0,24}}+(?:§ ?|\d{{1,3}}\. )?"
    rf"(?P<name>{_SHORT_NAME})(?P<details>(?: ?(?:{BRACKETS})){{0,3}}+)"
    r"(?:(?P<said>,? (?:(?:said|asked|replied)(?:[:,]|(?= that | whether ))|asked(?= the [A-Z]))"
    r"(?!\s*[\"“‘']))"
    rf"|(?P<bare>(?= {_OPENER})|(?<=\))(?= {CAPITAL}\w*+,? [a-z]))|(?P<unended>))"
)
IN_A_LINE = compile_lazily(rf"(?P<mark>>>+ ?)?(?P<name>{NAME}){_DETAILS}(?P<colon>{_COLON})")
COLONS = compile_lazily(r":(?:(?<=[\w)\].]:)|(?<=\w :))(?![\d/])")
ANY_SHAPE = compile_lazily(
    r"(?m)^[^\w\n]{0,4}+(\w[^:=|>\])»/\t\n]{0,60}?)(?: *[:=|>\])»/]+|\.(?=\s)| [-–—]|\t| *$)"
)
BOUNDARY = compile_lazily(rf"(?:{SENTENCE_END}|[—–]|--)[ \t]{{1,3}}|(?=>>)|\b(?={CAPITAL}{{2}})")
