"""The report's findings in plain words."""

from collections.abc import Iterable, Iterator

import pandas as pd

from soundshift.dialects.evaluation.saved import Comparison
from soundshift.dialects.evaluation.verdict import CLEAR
from soundshift.edits.saved import Reconstruction, TreeRanking
from soundshift.reporting.checked import CheckedFit
from soundshift.reporting.web.comparative_views import CognatesView, LawsView
from soundshift.reporting.web.fit_view import FitView
from soundshift.reporting.web.tree_views import drawable
from soundshift.storage.folder import Record

SIGNIFICANT = 0.05
FIRM = 0.7  # The support from which a branch is commonly believed.
_EITHER_WAY = (
    "A change from such an etymon may have run the other way, so review them in wordlist.tsv "
    "before you call it an innovation."
)

Finding = tuple[str, str]  # a headline, and what it rests on


def fit_findings(view: FitView) -> Iterator[Finding]:
    if notes := view.shown.fit.run.get("notes"):
        yield "Take care.", " ".join(notes)
    yield from _found_sets(view.shown.fit.run)
    if (guessed := view.reconstructed).any():
        share = "all" if guessed.all() else f"{guessed.sum():,} of the"
        yield (
            f"The etyma of {share} {counted(len(guessed), 'word')} were reconstructed.",
            f"The tables star them. {_EITHER_WAY}",
        )
    yield from _groups(view)
    yield _prediction(view.checked)
    yield _geography(view.checked)
    kinds = view.suspects["kind"].value_counts()
    if kinds.any():
        yield (
            f"{counted(kinds.get('loan', 0), 'likely loan')}.",
            f"Also listed: {counted(kinds.get('irregular', 0), 'irregular word')}, and "
            f"{kinds.get('morphology', 0):,} with a lost or added part.",
        )


def failed_null_checks(comparisons: Iterable[Comparison]) -> Iterator[Finding]:
    for comparison in comparisons:
        if "do not read" in (verdict := comparison.details.get("null_check") or ""):
            yield "The null check failed.", verdict


def cognate_findings(view: CognatesView) -> Iterator[Finding]:
    table, families = view.result.table, view.result.details.get("families", [])
    if len(families) > 1:
        yield (
            "Not all the languages can be shown to be related.",
            f"No set spans two of these: {'; '.join(', '.join(each) for each in families)}.",
        )
    shared = table[view.sizes > 1]
    yield (
        f"{counted(shared['cognate_set'].nunique(), 'cognate set')}.",
        f"They hold {len(shared):,} of the {counted(len(table), 'word')}, with "
        f"{counted(table['doubtful'].sum(), 'doubtful member')} to review.",
    )


def law_findings(view: LawsView) -> Iterator[Finding]:
    yield from _found_sets(view.result.details)
    if view.reconstructed:
        yield "The laws start from etyma that the program reconstructed.", _EITHER_WAY
    scores, shared = view.result.scores, view.result.shared
    exact, without = (
        (scores[name] * scores["words"]).sum() for name in ("exact", "exact_without_laws")
    )
    which = "words" if view.applied else "words that they were found in"
    yield (
        f"{counted(len(view.result.laws), 'sound law')} in {counted(len(scores), 'language')}.",
        f"They derive {exact / words:.0%} of the {words:,} {which} exactly; {without / words:.0%} "
        "need no law."
        if (words := scores["words"].sum())
        else "There are no reflexes to score them on.",
    )
    if len(shared):
        top = shared.loc[shared["count"].idxmax()]
        yield (
            f"{counted(len(shared), 'shared law')}.",
            f"The most widespread is {top['law']}, in {top['count']} languages.",
        )


def reconstruction_findings(result: Reconstruction) -> Iterator[Finding]:
    yield from _found_sets(result.details)
    best, rules = result.best, result.rules
    if len(best):
        yield (
            f"{counted(len(best), 'form')} reconstructed.",
            f"By the model's own estimate, {best['probability'].mean():.0%} are exactly right. "
            + rooting(result.details),
        )
    if len(patterns := result.correspondences):
        breaking = len(result.irregular.drop_duplicates(["cognate_set", "language"]))
        yield (
            f"{counted(patterns['pattern'].nunique(), 'recurring correspondence')}.",
            f"The data has {counted(breaking, 'word')} at odds with them.",
        )
    if len(rules):
        top = rules.loc[rules["count"].idxmax()]
        yield (
            f"{counted(len(rules), 'rule')} on {counted(rules['child'].nunique(), 'edge')}.",
            f"The most used, from {top['parent']} to {top['child']}: {top['rule']}",
        )


def ranking_findings(result: TreeRanking) -> Iterator[Finding]:
    yield from _found_sets(result.details)
    if len(result.table) == 1:
        support = [s for s in drawable(result.table["newick"][0])["support"] if s is not None]
        if result.details.get("options", {}).get("tree"):
            yield "One tree was scored.", "There is no other to hold it against."
        else:
            firm = sum(each >= FIRM for each in support)
            yield (
                f"A tree with {counted(firm, 'supported subgroup')}.",
                f"{len(support) - firm} more have support under {FIRM:.0%}. "
                * (firm < len(support))
                + rooting(result.details),
            )
        return
    second = result.table.iloc[1]
    lead, error = abs(second["log_ratio"]), second["log_ratio_se"]
    first = result.table.iloc[0]
    support = first["support"]
    yield (
        "The best tree leads."
        if lead > CLEAR * error and support >= 1 - SIGNIFICANT
        else "The best trees are too close to call.",
        f"Of {len(result.table)} trees, {tree_name(first)} is {lead:,.1f} nats more likely than "
        f"{tree_name(second)}, with a Monte Carlo error of {error:,.1f}. "
        f"It wins {support:.0%} of resamplings.",
    )


def rooting(details: Record) -> str:
    """How far to trust the root, if it was inferred."""
    if (chance := details.get("root", {}).get("probability")) is None:
        return ""
    if chance > 0.5:
        return f"By the direction of the sound changes, the root has probability {chance:.0%}."
    return f"The root is unresolved: no branch has a probability above {chance:.0%}."


def tree_name(row: pd.Series) -> str:
    """Its file, or else the tree itself."""
    source = row.get("source", "given")
    if source in ("search", "neighbour joining"):
        return f"the one from {source}"
    return row["newick"].rstrip(";") if source == "given" else source


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _found_sets(record: Record) -> Iterator[Finding]:
    if record.get("options", {}).get("cognates") == "found":
        yield "The cognate sets were found by the program.", "Review them in cognates.csv."


def _groups(view: FitView) -> Iterator[Finding]:
    table, chosen = view.recurrence, view.shown.fit.run.get("search", "")
    supported, doubtful = table[table["recurs"]], table.loc[~table["recurs"], "component"]
    if len(table) == 1:
        yield "No groups.", chosen or "All languages share one set of sound changes in this fit."
    elif supported.empty:
        yield "No supported groups.", f"{chosen} Resampling the etyma confirms no component."
    else:
        numbers = ", ".join(map(str, doubtful))
        caution = f" Build no argument on component{'s' * (len(doubtful) > 1)} {numbers}."
        yield f"{counted(len(supported), 'supported group')}.", chosen + caution * bool(numbers)
    if len(table) > 1 and view.shown.shares.idxmax(axis=1).is_unique:
        yield (
            "Each language stands alone.",
            "No two have the same main component. The hierarchy shows which are nearest.",
        )
    if len(slender := table[table["rests_on"] != ""]):
        listed = "; ".join(f"{row.component} on {row.rests_on}" for row in slender.itertuples())
        verb = "rest" if len(slender) > 1 else "rests"
        yield (
            f"{counted(len(slender), 'group')} {verb} on one change.",
            f"Component {listed}. One change can happen twice.",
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
