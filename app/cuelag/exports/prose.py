"""What goes into an article: a LaTeX table, and a paragraph on the method."""

import re

from cuelag.analysis.readings import Reading, has_background
from cuelag.analysis.wording import CANNOT_TELL, amount, place, pole_names
from cuelag.lexicon.model import Lexicon
from cuelag.results import GroupedRun
from cuelag.settings import SubsetSettings
from cuelag.subsets import describe
from cuelag.tree import ROOT

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "–": "--",
    "−": "$-$",
} | {character: f"\\{character}" for character in "&%$#_{}"}

_METHODS = {
    "sage": "SAGE (Eisenstein, Ahmed and Xing 2011), discounting repeated and redundant phrases",
    "sage-paper": "SAGE (Eisenstein, Ahmed and Xing 2011)",
    "pmi": "pointwise mutual information",
    "wapmi": "weighted average pointwise mutual information (Schneider 2005)",
}
_TRANSITIONS = {
    "clip": "a walk on the ideology tree with restarts",
    "hmm": "a full matrix (the paper's HMM baseline)",
    "mix": "independent draws (the paper's MIX baseline)",
    "nores": "a walk on the ideology tree without restarts (the paper's NORES baseline)",
}
_RESTARTS = {
    "clip": "A state lasted until a restart, which chose the next one down the ideology tree.",
    "hmm": "A state lasted until a restart, whose chance ignored the lags and the tree.",
    "mix": "Each cue's state was drawn anew (the paper's MIX baseline).",
    "nores": "There were no restarts (the paper's NORES baseline).",
}
_SOURCES = {
    "Sim, Acree": "Sim, Y., Acree, B. D. L., Gross, J. H. and Smith, N. A. (2013). Measuring "
    "ideological proportions in political speeches. Proceedings of EMNLP.",
    "Eisenstein": "Eisenstein, J., Ahmed, A. and Xing, E. P. (2011). Sparse additive generative "
    "models of text. Proceedings of ICML.",
    "Schneider": "Schneider, K.-M. (2005). Weighted average pointwise mutual information for "
    "feature selection in text categorization. Proceedings of PKDD.",
    "Vehtari": "Vehtari, A., Gelman, A., Simpson, D., Carpenter, B. and Bürkner, P.-C. (2021). "
    "Rank-normalization, folding, and localization: an improved R-hat for assessing convergence "
    "of MCMC. Bayesian Analysis 16(2).",
}


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in re.sub(r"\s+", " ", text))


def _unit(run: GroupedRun) -> str:
    return "speaking time" if run.settings.weighting == "time" else "cues"


def latex_table(run: GroupedRun) -> str:
    """Each group's broad shares and position, with intervals. It needs the booktabs package."""
    by, silent = list(run.settings.by), has_background(run.settings)
    placed = any(group.position for group in run.groups)
    names = [run.states.names[top] for top in run.states.branches]
    names += [ROOT] * silent + ["position"] * placed
    rows = [[*by, *names, "cues"]]
    for group in run.groups:
        reading = Reading.of_group(group, run.states)
        cells = [amount(share) for share in [*reading.branches(), *[reading.background] * silent]]
        position = None if reading.cannot_tell else reading.position
        cells += [place(position) if position else CANNOT_TELL] * placed
        rows.append([*group.key.values(), *cells, f"{group.cue_count:,}"])
    header, *body = (" & ".join(map(_latex, row)) + r" \\" for row in rows)
    caption = f"Share of {_unit(run)} by ideology, with 95% intervals."
    caption += " The background signals no ideology." * silent
    caption += "" if run.converged else " The sampler did not converge."
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{{'l' * len(by)}{'r' * (len(names) + 1)}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        rf"\caption{{{_latex(caption)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def methods(run: GroupedRun, lexicon: Lexicon, provenance: str, name: str | None = None) -> str:
    """A paragraph with the run's real settings and notes, the lexicon's origin, and citations."""
    settings, groups = run.settings, run.groups
    documents, words, cues = (
        sum(getattr(g, f"{n}_count") for g in groups) for n in ("document", "word", "cue")
    )
    split = f", in {len(groups):,} groups by {' and '.join(settings.by)}" if settings.by else ""
    title = f"The lexicon “{name}”" if name else "The lexicon"
    sentences = [
        f"We measured ideological proportions with cuelag {run.versions['cuelag']}, which "
        f"{'extends' if has_background(settings) else 'implements'} the CLIP model of Sim, Acree, "
        "Gross and Smith (2013).",
        _lexicon_sentence(lexicon, title),
        _seeds_sentence(lexicon),
        _subset_sentence("references were", lexicon.learned_with),
        _subset_sentence("documents that we measured were", settings),
        f"The cues occur {cues:,} times in the {documents:,} documents ({words:,} words){split}.",
        "Mentions of the speakers' names were not counted as cues." * bool(settings.mask_names),
        _model_sentences(run),
        _sampler_sentence(run),
        _interval_sentence(run, lexicon),
        _position_sentence(run, lexicon),
        _issues_sentence(run),
        *run.notes,
    ]
    paragraph = " ".join(filter(None, sentences))
    origin = f"{title} records its origin as follows. {' '.join(provenance.split())}"
    cited = (full for key, full in _SOURCES.items() if key in paragraph)
    return "\n\n".join([paragraph, *[origin] * bool(provenance), *cited]) + "\n"


def _subset_sentence(subject: str, settings: SubsetSettings | None) -> str:
    where = settings.where if settings else ()
    return f"The {subject} those with {describe(where)}." if where else ""


def _model_sentences(run: GroupedRun) -> str:
    settings, ideologies = run.settings, ", ".join(run.states.names[1:])
    if not has_background(settings):
        fixed = settings.emissions == "anchored"
        return (
            f"The hidden states were {ideologies}; transitions were "
            f"{_TRANSITIONS[settings.transitions]}; and emissions were "
            f"{'fixed by the lexicon' if fixed else 'learned from the speeches'}."
        )
    return (
        f"The hidden states were {ideologies}, and a background that signals no ideology, with "
        f"{settings.cue_rate:.3g} cues in 1,000 words. Emissions were fixed by the lexicon, and "
        f"both the cues and the lags between them were evidence. {_RESTARTS[settings.transitions]} "
        "Each document had its own distribution over the states, drawn around its group's."
    )


def _interval_sentence(run: GroupedRun, lexicon: Lexicon) -> str:
    calibration = lexicon.calibration if run.settings.emissions == "anchored" else None
    opening = f"Shares are of {_unit(run)}, and their 95% intervals"
    # Only version 0.1 kept no shares of the remaining time. Its intervals had other parts.
    if not any(group.remaining for group in run.groups):
        if not (calibration and lexicon.report):
            return f"{opening} take the lexicon as given."
        return f"{opening} include the lexicon's error, {_how_known(lexicon)}."
    opening += " include the variation between a group's documents"
    if not (calibration and calibration.cue_errors):
        return f"{opening}, and take the lexicon as given."
    return f"{opening}, and the error of the cues' weights, as measured by a jackknife."


def _how_known(lexicon: Lexicon) -> str:
    unit = lexicon.report.held_out if lexicon.report else "passages"
    if unit == "passages":
        return "which was assumed, since there were too few authors to measure it on"
    return f"as measured on held-out {unit}"


def _position_sentence(run: GroupedRun, lexicon: Lexicon) -> str:
    if not any(group.position for group in run.groups):
        return ""
    # Without this scale, one of the run's notes says what a position is.
    if not (has_background(run.settings) and lexicon.calibration and lexicon.calibration.poles):
        return ""
    low, high = pole_names(run.states)
    return (
        f"A position is the share of {high} less that of {low}, rescaled so that held-out "
        f"references average −1 for {low} and +1 for {high}. Its interval includes the error of "
        f"that scale, {_how_known(lexicon)}."
    )


def _issues_sentence(run: GroupedRun) -> str:
    if not (issues := run.issues):
        return ""
    sentence = f"Passages were labelled with {len(issues.terms)} issues, from {issues.origin}."
    if not issues.overall:
        return sentence
    own = sum(scale.own for name, scale in issues.scales.items() if name in issues.terms)
    return (
        f"{sentence} A position on an issue is the mean log odds of its passages' cues. For "
        f"{own} of the issues it is scaled by the held-out references' two sides on that issue."
    )


def _seeds_sentence(lexicon: Lexicon) -> str:
    if not (lexicon.seeds and lexicon.seeds.phrases):
        return ""
    return (
        f"The cues of {', '.join(lexicon.seeds.phrases)} were grown from seed phrases, so a share "
        "of these measures a kind of language, and not a membership."
    )


def _lexicon_sentence(lexicon: Lexicon, title: str) -> str:
    opening = f"{title} has {len(lexicon.cues):,} cues"
    if not (lexicon.learned_with and lexicon.report):
        return f"{opening}, which were given as a list."
    sentence = f"{opening}, learned from reference texts by {_METHODS[lexicon.learned_with.method]}"
    if penalty := lexicon.report.penalty:
        chosen = (
            ""
            if lexicon.learned_with.penalty
            else f", chosen on held-out {lexicon.report.held_out}"
        )
        sentence += f" (λ = {penalty:g}{chosen})"
    return f"{sentence}."


def _sampler_sentence(run: GroupedRun) -> str:
    sweeps = sorted({group.sweeps for group in run.groups if group.estimated})
    length = f"{sweeps[0]:,}" + (f" to {sweeps[-1]:,}" if len(sweeps) > 1 else "")
    shares = [s for g in run.groups for s in g.shares if s.rhat and (s.mean or 0) >= 0.02]
    sentence = (
        f"We ran {run.settings.chains} chains of {length} sweeps, warm-up included, with the "
        f"seed {run.settings.seed}"
    )
    if shares:
        rhat, ess = max(s.rhat or 0 for s in shares), min(s.ess or 0 for s in shares)
        sentence += (
            f"; among shares of 2% or more, the largest R-hat was {rhat:.3f} and the smallest "
            f"bulk ESS {ess:,.0f} (Vehtari et al. 2021)"
        )
    return f"{sentence}."
