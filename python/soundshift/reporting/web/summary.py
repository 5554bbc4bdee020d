"""The report's findings in plain words."""

from collections.abc import Iterator

import pandas as pd

from soundshift.dialects.evaluation.verdict import CLEAR
from soundshift.edits.saved import Reconstruction, TreeRanking
from soundshift.reporting.checked import CheckedFit
from soundshift.reporting.web.fit_view import FitView

SIGNIFICANT = 0.05

Finding = tuple[str, str]  # a headline, and what it rests on


def fit_findings(view: FitView) -> Iterator[Finding]:
    if notes := view.shown.fit.run.get("notes"):
        yield "Take care.", " ".join(notes)
    yield _components(view)
    main = view.shown.shares.idxmax(axis=1)
    if len(main) > 1 and main.is_unique:
        yield (
            "It finds no groups.",
            "No two languages have the same main component, so the components describe single "
            "languages. A lower -K would show which go together.",
        )
    yield _prediction(view.checked)
    yield _geography(view.checked)
    kinds = view.meaning.loans["kind"]
    yield (
        f"{counted(len(kinds), 'word')} to look at again.",
        f"{(kinds == 'loan').sum():,} follow the sound laws of another component, as loans would; "
        f"{(kinds == 'irregular').sum():,} show a change that is irregular.",
    )


def reconstruction_findings(result: Reconstruction) -> Iterator[Finding]:
    best, rules = result.best, result.rules
    if len(best):
        yield (
            f"{counted(len(best), 'form')} reconstructed.",
            f"The model gives its first candidate more than an even chance for "
            f"{(best['probability'] > 0.5).mean():.0%} of them.",
        )
    if len(rules):
        top = rules.loc[rules["count"].idxmax()]
        yield (
            f"{counted(len(rules), 'rule')} on {counted(rules['child'].nunique(), 'edge')}.",
            f"The most used is {top['rule']}, between {top['parent']} and {top['child']}.",
        )


def ranking_findings(result: TreeRanking) -> Iterator[Finding]:
    if len(result.table) == 1:
        yield "One tree was scored.", "There is no other to hold it against."
        return
    second = result.table.iloc[1]
    lead, error = abs(second["log_ratio"]), second["log_ratio_se"]
    support = result.table["support"].iloc[0]
    yield (
        "The best tree leads."
        if lead > CLEAR * error and support >= 1 - SIGNIFICANT
        else "The best trees are too close to call.",
        f"Of {len(result.table)} trees, the first is {lead:,.1f} nats more likely than the second, "
        f"with a Monte Carlo error of {error:,.1f}. It wins {support:.0%} of resamplings.",
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _components(view: FitView) -> Finding:
    starts, _, _, fitted = view.shown.fit.posterior.theta.shape
    table = view.recurrence
    if fitted == 1:
        return "One component.", "All languages share one set of sound changes in this fit."
    used = (
        f"The fit uses {len(table) if len(table) < fitted else 'all'} of its {fitted} components."
    )
    if starts == 1:
        return used, "It had one start, so nothing shows whether another would find the same."
    doubtful = table.loc[~table["recurs"], "number"].astype(str)
    if doubtful.empty:
        return used, f"Each of them turns up in most of the {starts} independent starts."
    return used, (
        f"Of these, {len(table) - len(doubtful)} turn up in most of the {starts} starts. Build no "
        f"argument on component{'s' * (len(doubtful) > 1)} {', '.join(doubtful)}."
    )


def _prediction(checked: CheckedFit) -> Finding:
    value = checked.statistics["value"]
    in_sample = (
        f"It regenerates {value['accuracy']:.0%} of the outcomes that it was fitted to, where one "
        f"count table for all languages gets {value['accuracy_pooled_counts']:.0%}."
    )
    if "heldout_loss" not in value:
        return "It was not tested on unseen words.", f"{in_sample} Use --holdout for a fair test."
    ratio = checked.statistics.loc["heldout_loss_ratio"]
    verdict = "about as well as"
    if ratio["upper"] < 1 or ratio["lower"] > 1:
        verdict = "better than" if ratio["value"] < 1 else "worse than"
    return f"It predicts unseen words {verdict} counts kept for each language.", (
        f"Its loss is {value['heldout_loss']:.3f} nats a token, against "
        f"{value['heldout_loss_strong_counts']:.3f}. {in_sample}"
    )


def _geography(checked: CheckedFit) -> Finding:
    rho = checked.statistics.loc["geography_rho"]
    if pd.isna(rho["value"]):
        return "Geography was not checked.", f"The reason: {rho['note']}."
    p = checked.statistics.loc["geography_mantel_p", "value"]
    headline = "Neighbours are alike." if p < SIGNIFICANT else "No clear sign of geography."
    return headline, (
        f"Distance and difference in make-up correlate at ρ = {rho['value']:.2f} "
        f"({checked.geography_remark})."
    )
