"""The admixture models beside NumPyro on the paper's corpus, in one run.

Ours is the time from command to CSV files. The peer's is its time to come within `TOLERANCE` of
our held-out loss, with as many components.
"""

import argparse
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import SOUNDSHIFT, measure
from soundshift import load_fit, prepare, progress
from soundshift.dialects.folds import held_out, holdout_mask
from soundshift.dialects.settings import Settings
from soundshift.dialects.terms.catalogue import compile_models

MODELS = ("diagonal", "bgp", "ggp")
SEED, HOLDOUT = 2019, 0.1
TOLERANCE = 0.005  # as a share of the strong counts' loss
PATIENCE = 2  # The peer gets this many times our time.


def race(model):
    compile_models([model])
    with tempfile.TemporaryDirectory() as scratch:
        out, trace_file = Path(scratch, "fit"), Path(scratch, "peer.json")
        options = ["--alignments", "supplied", "--holdout", HOLDOUT, "--seed", SEED]
        ours = measure(SOUNDSHIFT, "fit", "cdial", "--model", model, *options, "--out", out)
        fit = load_fit(out)
        loss, baseline = (fit.run["heldout"][name] for name in ("loss", "baseline_loss"))
        wanted, K = loss + TOLERANCE * baseline, fit.posterior.theta.shape[-1]
        given = model, K, wanted, PATIENCE * ours.seconds, trace_file
        peer = measure(sys.executable, __file__, "--peer", *given)
        compiling, trace = json.loads(trace_file.read_text())
    seconds, last = trace[-1]
    best_at, best = min(trace, key=lambda point: point[1])
    print(f"{model}, K = {K}: soundshift {ours}, loss {loss / baseline:.4f} of the strong counts'")
    print(
        f"  NumPyro {'came that close in' if last <= wanted else 'was not that close after'} "
        f"{seconds:.1f} s ({seconds / ours.seconds:.2f} times ours), with {peer.gigabytes:.2f} GB, "
        f"after {compiling:.1f} s of compiling. "
        f"Its best: {best / baseline:.4f} at {best_at:.1f} s",
        flush=True,
    )


def run_peer(model, K, wanted, limit, trace_file):
    """The peer's clock runs while it prepares and steps, but not while it compiles or is scored."""
    from numpyro_peer import Variational

    began = time.perf_counter()
    dataset = prepare("cdial", alignments="supplied").dataset
    train, test = held_out(dataset, holdout_mask(dataset, HOLDOUT, SEED))
    seconds, trace = time.perf_counter() - began, []
    peer = Variational(model, train, int(K), Settings.starts)
    compiling = time.perf_counter() - began - seconds
    with ThreadPoolExecutor(Settings.starts) as threads:
        while not trace or (seconds < float(limit) and trace[-1][1] > float(wanted)):
            began = time.perf_counter()
            peer.advance(threads)
            seconds += time.perf_counter() - began
            loss = -peer.posterior().log_probability(test).sum() / len(test.tokens)
            trace.append((seconds, loss))
    Path(trace_file).write_text(json.dumps([compiling, trace]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--peer", nargs=5, help=argparse.SUPPRESS)
    given = parser.parse_args()
    progress.console.quiet = True
    if given.peer:
        return run_peer(*given.peer)
    for model in given.models:
        race(model)


if __name__ == "__main__":
    main()
