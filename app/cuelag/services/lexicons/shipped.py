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
Learned by cuelag from floor speeches and press releases by members of the US Congress, 2001–2026, \
and from articles in 23 opinion outlets, mostly of 2005–2020.

Left and right were learned from the authors' labels. Those are model-labelled: for legislators, a \
rule over DW-NOMINATE scores and public caucus rosters, with cut-offs that a model chose; for \
outlets, a model's reading of their AllSides rating or their own description. Some topics are \
model-labelled too, by an unchecked keyword rule.

The center and the nine fine ideologies were grown from seed phrases, which are model-written. \
Their shares measure a kind of language, and not a membership.

It knows one country and one era. It is not the paper's lexicon, whose books were never released. \
cuelag's tests on unseen legislators use other lexicons, since this one has seen them all. Its \
comparison of SAGE with PMI was made on the Congress texts of 2001–2018.

The Congress texts are US government works, collected in milesmcc/congress-scope, \
lintool/GrimmerSenatePressReleases (Justin Grimmer), jakemsnyder/political-ideology-detection, \
dwillis/congress-press (Derek Willis), wang-richard/happycongress and \
b-d055/us-congressional-records. DW-NOMINATE is from Voteview (Lewis, Poole, Rosenthal and \
others), and recent caucuses from FiveThirtyEight. Sixteen of the outlets are from Baly, Da San \
Martino, Glass and Nakov (2020). The others are Socialist Worker, Postlibertarian, Walter \
Williams's columns, the Catholic Worker, A Pastor's Notebook, Hennessy's View and Mandate for \
Leadership."""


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
