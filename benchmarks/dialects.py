"""The admixture models beside NumPyro on the paper's corpus, in one run.

`fits`: the time from command to CSV files, and the peer's time to the same held-out loss.
`gradients`: one gradient in Stan, in a plain loop over words, and in NumPyro.
`draws`: the share of a fit's processor time that goes into writing and reading draws.
`nuts`: effective draws per second of one BGP chain, warm-up included.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from measuring import SOUNDSHIFT, measure
from soundshift import fit, prepare, progress
from soundshift.cmdstan.build import executable
from soundshift.cmdstan.data import Positions
from soundshift.cmdstan.runs import Chain, Program, read_draws
from soundshift.dialects.folds import holdout_mask
from soundshift.dialects.posterior import Posterior, log_predictive
from soundshift.dialects.sampling.diagnostics import convergence_table
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.start import StartRunner
from soundshift.dialects.search.initial import rough_fit
from soundshift.dialects.settings import Settings
from soundshift.dialects.terms.catalogue import MODELS
from soundshift.dialects.terms.guide import psi_guide, raw_theta
from soundshift.dialects.terms.structures import change_types

K, SEED, HOLDOUT = 10, 2019, 0.1
PATIENCE = {"diagonal": 2, "bgp": 2, "ggp": 4}  # the peer gets this many times our time


def corpus():
    return prepare("cdial", alignments="supplied").dataset


def fits(models):
    for model in models:
        executable(MODELS[model].program)
        with tempfile.TemporaryDirectory() as out:
            options = ["--alignments", "supplied", "--holdout", HOLDOUT, "--seed", SEED]
            ours = measure(SOUNDSHIFT, "fit", "cdial", "--model", model, *options, "--out", out)
            heldout = json.loads(Path(out, "run.json").read_text())["heldout"]
            loss, baseline = heldout["loss"], heldout["baseline_loss"]
            trace_file, limit = Path(out, "peer.json"), PATIENCE[model] * ours.seconds
            peer = measure(sys.executable, __file__, "--peer", model, loss, limit, trace_file)
            trace = json.loads(trace_file.read_text())
        seconds, last = trace[-1]
        best_at, best = min(trace, key=lambda point: point[1])
        print(f"{model}: soundshift {ours}, loss {loss / baseline:.4f} of the baseline's")
        print(
            f"  NumPyro {'reached it in' if last <= loss else 'had not reached it after'} "
            f"{seconds:.1f} s ({seconds / ours.seconds:.2f} times ours), with {peer.gigabytes:.2f} "
            f"GB ({peer.gigabytes / ours.gigabytes:.2f} times ours). Its best: "
            f"{best / baseline:.4f} at {best_at:.1f} s",
            flush=True,
        )


def run_peer(model, wanted, limit, trace_file):
    """The peer's clock runs while it prepares and steps, but not while it compiles or is scored."""
    from numpyro_peer import Variational

    began = time.perf_counter()
    dataset = corpus()
    held = holdout_mask(dataset, HOLDOUT, SEED)
    train, test = (dataset.with_words(np.flatnonzero(side)) for side in (~held, held))
    seconds, trace = time.perf_counter() - began, []
    peer = Variational(model, train, K, Settings.starts)
    with ThreadPoolExecutor(Settings.starts) as threads:
        while not trace or (seconds < float(limit) and trace[-1][1] > float(wanted)):
            began = time.perf_counter()
            peer.advance(threads)
            seconds += time.perf_counter() - began
            trace.append(
                (seconds, -log_predictive(peer.posterior(), test).sum() / len(test.tokens))
            )
    Path(trace_file).write_text(json.dumps(trace))


def stan_gradient(program, data, init, steps):
    """Seconds for a step of ADVI, which is one gradient and a little more. The best of five."""

    def seconds(count):
        began = time.perf_counter()
        program.advi(data, init, SEED, count, 0.1, 1)
        return time.perf_counter() - began

    long, short = (min(seconds(count) for _ in range(5)) for count in (10 + steps, 10))
    return (long - short) / steps


def first_input(problem):
    theta, log_phi = rough_fit(problem.words, change_types(problem.dataset.changes)[0], K, SEED)
    scales = problem.structure.first_scales()
    data, init = problem.stan_input(psi_guide(problem.words, [(theta, log_phi)]), scales)
    return data, init | scales | {"theta_raw": raw_theta(theta, problem.words)}


def word_loops():
    """The loop over words with our compiler flags, then with CmdStan's own."""
    source = Path(__file__).with_name("word_loop.stan")
    yield Program(source)
    plain = {"_MAKE_VARIABLES": (), "_NO_CHECKS": (), "_NATIVE": (), "_PARALLEL": ()}
    with patch.multiple("soundshift.cmdstan.build", _build_key=repr, **plain):
        program = Program(source)
    yield program


def gradients(models):
    from numpyro_peer import Variational

    dataset = corpus()
    tokens, S = dataset.counts.tocoo(), len(dataset.changes)
    word, change = (np.repeat(index, tokens.data.astype(int)) for index in tokens.coords)
    data = {"K": K, "L": len(dataset.languages), "S": S, "W": len(dataset.words)}
    data |= {
        "R": len(dataset.context_start),
        "context_start": Positions(np.append(dataset.context_start, S)),
        "language": Positions(dataset.word_language),
        "word_start": Positions(np.searchsorted(word, np.arange(data["W"] + 1))),
        "change": Positions(change),
    }
    loop, plain = (stan_gradient(program, data, {}, 100) for program in word_loops())
    print(f"A loop over words: {1000 * plain:.1f} ms, or {1000 * loop:.1f} ms built as ours are")
    for model in models:
        problem = Problem(dataset, Settings(model, K))
        data, init = first_input(problem)
        ours = stan_gradient(problem.program, data, init, 400)
        peer = min(map(Variational(model, dataset, K, 1).seconds_per_gradient, [100] * 5))
        print(
            f"{model}: {1000 * ours:.1f} ms; the loop takes {plain / ours:.1f} or "
            f"{loop / ours:.1f} times as long, NumPyro {peer / ours:.2f} times",
            flush=True,
        )


def processor_seconds(work, *arguments, **options):
    before = sum(os.times()[:4])
    result = work(*arguments, **options)
    return sum(os.times()[:4]) - before, result


def seconds_per_draw(problem, count=200):
    """For Stan to write a draw and Python to read it: a chain that keeps all, less one of two."""
    data, init = first_input(problem)
    variances = np.ones(sum(map(np.size, init.values())))
    chains = Chain(count + 1, 1, 1e-3, variances, 1), Chain(2, count, 1e-3, variances, 1)
    run = partial(processor_seconds, problem.program.hmc, data, init, SEED, tick=lambda: None)
    every, two = (min(run(chain)[0] for _ in range(3)) for chain in chains)
    return (every - two) / (count - 1)


def draws(models):
    for model in models:
        with (
            tempfile.TemporaryDirectory() as out,
            patch("soundshift.cmdstan.runs.read_draws", wraps=read_draws) as reads,
        ):
            options = {"model": model, "alignments": "supplied", "out": out}
            whole, result = processor_seconds(fit, "cdial", **options)
            saving, _ = processor_seconds(result.write, Path(out))
        count = sum(call.args[1] for call in reads.call_args_list)
        passing = count * seconds_per_draw(Problem(result.dataset, Settings(model, K)))
        print(
            f"{model}: of {whole:.1f} processor seconds, {passing / whole:.1%} pass {count} draws "
            f"from Stan to Python, and {saving / whole:.1%} summarise and save them",
            flush=True,
        )


def nuts(_):
    from numpyro_peer import Variational

    def report(name, posterior, began):
        seconds, ess = time.perf_counter() - began, convergence_table(posterior)
        rates = (f"{row.parameter} {row.ess / seconds:.2f}" for row in ess.itertuples())
        print(f"{name}: {seconds:.0f} s; ESS a second: {', '.join(rates)}", flush=True)

    dataset = corpus()
    executable(MODELS["bgp"].program)
    began = time.perf_counter()
    ours = StartRunner(Problem(dataset, Settings("bgp", K, "nuts", seed=SEED)), 0).run().posterior
    scales = ("type_sd", "noise_sd")
    report(
        "soundshift", Posterior(ours.theta, ours.phi, {n: ours.scales[n] for n in scales}), began
    )
    peer = Variational("bgp", dataset, K, 1)
    began = time.perf_counter()
    with ThreadPoolExecutor(1) as thread:
        for _ in range(10):
            peer.advance(thread)
    draws = {name: values[None] for name, values in peer.nuts(200, 200).items()}
    phi = np.exp(draws["log_phi"]).swapaxes(-1, -2)
    report("NumPyro", Posterior(draws["theta"], phi, {n: draws[n] for n in scales}), began)


def main():
    parts = {part.__name__: part for part in (fits, gradients, draws, nuts)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--models", nargs="+", choices=PATIENCE, default=PATIENCE)
    parser.add_argument("--peer", nargs=4, help=argparse.SUPPRESS)
    given = parser.parse_args()
    progress.console.quiet = True
    if given.peer:
        return run_peer(*given.peer)
    for name in given.parts:
        parts[name](given.models)


if __name__ == "__main__":
    main()
