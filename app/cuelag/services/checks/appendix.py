"""A stored run's appendix."""

from cuelag.exports.appendix import render_appendix
from cuelag.services.coding.summaries import coding_summaries
from cuelag.services.lexicons.lexicons import whole_lexicon
from cuelag.services.site import Site
from cuelag.store import checks, named, runs
from cuelag.store.tables import LexiconRow, RunRow


def appendix_of(site: Site, name: str, metadata: bool = False) -> str:
    """One HTML file. It shows the documents' metadata only if asked to, and if the site does."""
    shown = site if metadata else site.withholding
    with shown.database.reading() as session:
        row = named.get(session, RunRow, name)
        run, made = runs.with_groups(session, row), checks.all_of(session, row)
        used = session.get_one(LexiconRow, row.lexicon_id)
        disclosure = checks.disclosure_of(session)
    lexicon = disclosure.lexicon(whole_lexicon(site, row.lexicon_id))
    codings = coding_summaries(shown, name)
    return render_appendix(name, run, lexicon, used.name, used.provenance, made, codings)
