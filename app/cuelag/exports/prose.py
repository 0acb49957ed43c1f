"""What goes into an article: a LaTeX table, and a paragraph on the method."""

import re

from cuelag.analysis.wording import branch_shares, percent, span
from cuelag.lexicon.model import Lexicon
from cuelag.results import GroupedRun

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
    """Each group's share of each branch, with its interval. It needs the booktabs package."""
    by = list(run.settings.by)
    names = [share.ideology for share in branch_shares(run.groups[0], run.tree)]
    rows = [[*by, *names, "cues"]]
    for group in run.groups:
        shares = branch_shares(group, run.tree)
        cells = [
            percent(s.mean) + (f" ({span(s.lower, s.upper)})" if group.cue_count else "")
            for s in shares
        ]
        rows.append([*group.key.values(), *cells, f"{group.cue_count:,}"])
    header, *body = (" & ".join(map(_latex, row)) + r" \\" for row in rows)
    caption = f"Share of {_unit(run)} by ideology, with 95% intervals."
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


def methods(run: GroupedRun, lexicon: Lexicon) -> str:
    """A paragraph with the run's real settings, its notes, and the works that it cites."""
    settings, groups = run.settings, run.groups
    documents, words, cues = (
        sum(getattr(g, f"{n}_count") for g in groups) for n in ("document", "word", "cue")
    )
    split = f", in {len(groups):,} groups by {' and '.join(settings.by)}" if settings.by else ""
    calibrated = settings.emissions == "anchored" and lexicon.calibration
    sentences = [
        f"We measured ideological proportions with cuelag {run.versions['cuelag']}, which "
        "implements the CLIP model of Sim, Acree, Gross and Smith (2013).",
        _lexicon_sentence(lexicon),
        f"Its cues occur {cues:,} times in the {documents:,} documents ({words:,} words){split}.",
        "Mentions of the speakers' names were not counted as cues." * bool(settings.mask_names),
        f"The hidden states were {', '.join(run.states.names[1:])}; transitions were "
        f"{_TRANSITIONS[settings.transitions]}; and emissions were "
        + (
            "fixed by the lexicon."
            if settings.emissions == "anchored"
            else "learned from the speeches."
        ),
        _sampler_sentence(run),
        f"Shares are of {_unit(run)}, and their 95% intervals "
        + (
            "include the lexicon's error as measured on held-out texts."
            if calibrated
            else "take the lexicon as given."
        ),
        *run.notes,
    ]
    paragraph = " ".join(filter(None, sentences))
    return (
        "\n\n".join([paragraph, *(full for key, full in _SOURCES.items() if key in paragraph)])
        + "\n"
    )


def _lexicon_sentence(lexicon: Lexicon) -> str:
    opening = f"The lexicon has {len(lexicon.cues):,} cues"
    if not (lexicon.learned_with and lexicon.report):
        return f"{opening}, which were given as a list."
    sentence = f"{opening}, learned from labelled texts by {_METHODS[lexicon.learned_with.method]}"
    if penalty := lexicon.report.penalty:
        chosen = (
            ""
            if lexicon.learned_with.penalty
            else f", chosen on held-out {lexicon.report.held_out}"
        )
        sentence += f" (λ = {penalty:g}{chosen})"
    return f"{sentence}."


def _sampler_sentence(run: GroupedRun) -> str:
    sweeps = sorted({group.sweeps for group in run.groups if group.cue_count})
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
