"""The lexicon that comes with cuelag. It is stored when someone first asks for it by name."""

import json
from contextlib import suppress
from typing import Any

from cuelag import __version__
from cuelag.lexicon.shipped import SHIPPED as SHIPPED
from cuelag.lexicon.shipped import shipped_digest, shipped_file
from cuelag.services.site import Site
from cuelag.store import IntegrityError, lexicons, named, shipped
from cuelag.store.database import within
from cuelag.store.tables import ComparisonRow, LexiconRow

PROVENANCE = """\
Learned by cuelag from floor speeches and press releases by members of the US Congress, 2001–2018.

It is not the paper's lexicon, whose books were never released. Nor is it the one that cuelag's \
validation reports on: that one was learned from the training authors alone, and this one from \
the test authors as well.

Its ideology labels are model-labelled: a rule over DW-NOMINATE scores and public caucus rosters, \
with cut-offs that a model chose, and with a model's own knowledge where there was no roster. \
Its topics are model-labelled too, by an unchecked keyword rule.

It knows one country, one legislature and one era. Over half of its words come from \
speeches that mention Iraq or Afghanistan. Religious-left, religious-right, libertarian and \
far-left each rest on a handful of authors. Populist and far-right authors are later than the \
rest, so era can pass for ideology. Trust left and right before any finer share.

The texts are US government works, collected in milesmcc/congress-scope, \
lintool/GrimmerSenatePressReleases (Justin Grimmer), jakemsnyder/political-ideology-detection and \
dwillis/congress-press (Derek Willis). DW-NOMINATE is from Voteview (Lewis, Poole, Rosenthal and \
others)."""


def store_if_shipped(site: Site, name: str) -> None:
    """If `name` is the shipped lexicon's, see that it is stored. A user's own of that name wins."""
    if name != SHIPPED:
        return
    shipped.set_earlier_aside(site.database)
    with site.database.reading() as session:
        if named.find(session, LexiconRow, name):
            return
    from cuelag.lexicon.formats import load_lexicon

    lexicon = load_lexicon(name)
    points = json.loads(shipped_file("-comparison.json").read_bytes())["items"]
    build: dict[str, Any] = {"shipped_with": __version__, "shipped_digest": shipped_digest()}
    # Another request may have stored it in the meantime, and that copy is as good.
    with suppress(IntegrityError), site.database.writing() as session:
        if not (named.find(session, LexiconRow, name) or shipped.take_back(session)):
            staged = lexicons.stage(
                within(session), lexicon, name=name, provenance=PROVENANCE, **build
            )
            session.add(ComparisonRow(lexicon_id=staged, points=points))
