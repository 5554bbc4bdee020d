"""Results of every kind, made without Stan, for the checks, figures and report to read."""

from dataclasses import replace

import numpy as np
import pandas as pd

from planted import fit_around, planted_dataset, planted_truth
from soundshift.edits.saved import Reconstruction, TreeRanking
from soundshift.inputs.trees import parse_tree
from soundshift.storage.folder import replacing
from soundshift.storage.tables import write_table

DIMENSIONS = {
    "diagonal": [],
    "bgp": ["change", "environment"],
    "ggp": [f"{part}_{name}" for part in ("change", "environment") for name in ("place", "height")],
}


def synthetic_fit(model="bgp", languages=6, components=3, words=600, order=None, holdout=0):
    """A fit of three starts. Languages of one component are neighbours; `order` renumbers."""
    theta, phi = planted_truth(languages=languages, components=components)
    dataset = planted_dataset(theta, phi, words=words)
    at = np.arange(languages)
    dataset.languages["latitude"] = 15 + 5.0 * (at % components) + 0.3 * at
    dataset.languages["longitude"] = 75 + 3.0 * (at % components) - 0.2 * at
    order = order or list(range(components))
    fit = fit_around(dataset, [(theta[:, order], phi[order])] * 3, draws=10)
    random = np.random.default_rng(0)
    relevance = {name: random.gamma(2, size=(3, 10)) for name in DIMENSIONS[model]}
    scales = {name: random.gamma(9, size=(3, 10)) for name in ("type_sd", "noise_sd") if relevance}
    posterior = replace(fit.posterior, relevance=relevance, scales=scales)
    unseen = dataset.with_words(np.arange(holdout))
    return replace(
        fit,
        posterior=posterior,
        starts=pd.DataFrame({"start": [1, 2, 3], "elbo": -1234.5, "converged": True}),
        heldout=unseen.words[["word_id"]].assign(log_lik=posterior.log_probability(unseen)),
        run={"data": "planted", "simulated": True, "options": {"model": model}},
    )


def save_fit(fit, folder):
    with replacing(folder, "fit", fit.run) as draft:
        fit.dataset.write(draft)
        fit.write(draft)
    return folder


def save_comparison(folder):
    columns = ["model", "K", "loss", "se", "recommended", "difference", "difference_se"]
    rows = [
        ("pooled counts", None, 0.90, 0.01, False, 0.35, 0.008),
        ("strong counts", None, 0.57, 0.01, False, 0.02, 0.002),
        ("bgp", 2, 0.61, 0.01, False, 0.06, 0.003),
        ("bgp", 4, 0.58, 0.01, False, 0.03, 0.002),
        ("shared", 2, 0.59, 0.01, False, 0.04, 0.003),
        ("shared", 4, 0.55, 0.01, True, 0.0, 0.0),
    ]
    table = pd.DataFrame(rows, columns=columns).astype({"K": "Int64"})
    null = table.iloc[[0, 1, 5]].assign(loss=[0.9, 0.93, 0.88], recommended=False)
    details = {
        "data": "planted",
        "simulated": True,
        "recommendation": "Use --model shared -K 4: it predicts held-out words best.",
        "null_check": "With language labels shuffled its loss is higher.",
    }
    with replacing(folder, "compare", details) as draft:
        write_table(table, draft / "comparison.csv")
        write_table(null, draft / "comparison_null.csv")
    return folder


def synthetic_reconstruction(west="West"):
    tree = parse_tree(f"('{west}',East)Old;")
    steps = [
        ("1", "Old", "", "l u m", "predicted", "", "l u m", ""),
        ("1", west, "Old", "l o", "attested", "l u m", "l o -", "u > o; m > ∅"),
        ("1", "East", "Old", "l u", "attested", "l u m", "l u -", "m > ∅"),
        ("2", "Old", "", "p a t a", "attested", "", "p a t a", ""),
        ("2", west, "Old", "p a d a", "attested", "p a t a", "p a d a", "t > d"),
    ]
    rules = [
        ("Old", west, 0.9, 40.0, 1, "m > ∅ / V _ #", "l u m > l o"),
        ("Old", west, 0.8, 12.0, 2, "t > d / V _ V", "p a t a > p a d a"),
        ("Old", "East", 0.7, 31.0, 1, "m > ∅ / u _ #", "l u m > l u"),
    ]
    forms = [("1", "Old", "l u m", 0.7, 1, "l u m|∅"), ("1", "Old", "l u", 0.2, 2, "")]
    patterns = [(1, "t", west, "d", 12, "p a d a"), (1, "t", "East", "t", 9, "p a t a")]
    irregular = [("1", west, "l o", 2, "u", "u", "o")]
    return Reconstruction(
        _table(forms, "cognate_set language segments probability rank doubts"),
        _table(rules, "parent child probability count rank rule example"),
        _table(steps, "cognate_set language parent segments status parent_aligned aligned changes"),
        _table([], "word_id reason"),
        tree,
        {"data": "family"},
        _table(patterns, "pattern proto language reflex count examples"),
        _table(irregular, "cognate_set language segments pattern proto expected found"),
        _table([("1", "Old", "l u m|∅", 3.0)], "cognate_set language doubts bears_on"),
        _table([("1", "light"), ("2", "foot")], "COGID CONCEPT"),
    )


def synthetic_ranking():
    rows = [
        ("((A,B),C);", -100.0, 1.0, 0.0, 0.0, 0.99),
        ("((A,C),B);", -130.0, 1.0, -30.0, 1.4, 0.01),
    ]
    table = _table(rows, "newick log_lik se log_ratio log_ratio_se support")
    shared = [("sound", "p > f", 20, "p a > f a"), ("word", "hand: set 7", 2, "l i m a")]
    innovations = _table(
        [("node1", "A, B", np.nan, *row) for row in shared],
        "clade languages support kind innovation count example",
    )
    return TreeRanking(table, _table([], "word_id reason"), {"data": "family"}, innovations)


def inferred_tree():
    """As `trees` gives it when it searches."""
    ranking = synthetic_ranking()
    text = "(((A:0.1,'B\\ b':0.2)0.95:0.2,C:0.4)0.55:0.1,D:0.5);"
    return replace(
        ranking,
        table=ranking.table[:1].assign(newick=text, source="search"),
        innovations=ranking.innovations.assign(support=0.95),
        details={"data": "family", "root": {"by": "changes", "probability": 0.4}},
    )


def _table(rows, columns):
    return pd.DataFrame(rows, columns=columns.split())
