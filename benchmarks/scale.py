"""Time and memory of `soundshift fit` as words and changes grow, on simulated corpora."""

import argparse
import tempfile
from pathlib import Path

from measuring import SOUNDSHIFT, measure
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.simulation.corpus import simulate

# Each case: the simulator's words, languages and skew of contexts, then --min-count.
CASES = {
    "base": (40_000, 50, 2.5, 2),
    "words": (400_000, 200, 2.5, 2),
    "changes": (260_000, 20, 0.0, 1),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--models", nargs="+", default=["bgp", "ggp"])
    parser.add_argument("--starts", default=4)
    given = parser.parse_args()
    for case in given.cases:
        words, languages, skew, min_count = CASES[case]
        with tempfile.TemporaryDirectory() as scratch:
            simulate(words, languages, 10, skew=skew).write(Path(scratch))
            for model in given.models:
                out = Path(scratch, model)
                options = ["--model", model, "--min-count", min_count, "--out", out]
                options += ["--starts", given.starts]
                measured = measure(SOUNDSHIFT, "fit", Path(scratch, "pairs.csv"), *options)
                seen = Dataset.read(out)
                print(
                    f"{model} on {len(seen.words):,} simulated words, {len(seen.languages)} "
                    f"languages, {len(seen.changes):,} changes: {measured}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
