"""Precision and recall of `loans.csv` on simulated borrowing: python benchmarks/loans.py [MODEL]"""

import sys

import pandas as pd

import soundshift
from soundshift import progress
from soundshift.dialects.interpretation import Interpretation
from soundshift.dialects.simulation.corpus import simulate

# Not the example's seed, nor the one on which the thresholds were first tried.
CORPORA = [{"borrowing": share, "seed": seed} for seed, share in ((3, 0.05), (4, 0.12), (5, 0.25))]


def measure(model: str, borrowing: float, seed: int) -> dict[str, float]:
    simulation = simulate(borrowing=borrowing, seed=seed)
    fit = soundshift.fit(simulation.pairs, languages=simulation.languages, model=model)
    truth = simulation.true_words.astype({"word_id": str})
    called = Interpretation(fit).loans.query("kind == 'loan'").merge(truth, on="word_id")
    found = called[called["loan"]]
    visible = truth["loan"] & ~truth["as_inherited"]
    group = truth["component"][~truth["loan"]].groupby(simulation.pairs["language"]).first()
    return {
        "loans": truth["loan"].mean(),
        "precision": len(found) / len(called),
        "recall": len(found) / truth["loan"].sum(),
        "recall of visible": (~found["as_inherited"]).sum() / visible.sum(),
        "right group": (found["source_language"].map(group) == found["component"]).mean(),
        "right dialect": (found["source_language"] == found["donor"]).mean(),
    }


if __name__ == "__main__":
    progress.console.quiet = True
    model = sys.argv[1] if len(sys.argv) > 1 else "bgp"
    table = pd.DataFrame([measure(model, **corpus) for corpus in CORPORA])
    print(table.round(2).to_string(index=False))
