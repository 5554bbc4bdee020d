"""Runs of CmdStan, each in a scratch folder, with its draws read back as arrays."""

import logging
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import stanio
from cmdstanpy import CmdStanModel
from cmdstanpy.utils import do_command, get_logger

from soundshift.arrays import Floats
from soundshift.cmdstan.build import executable
from soundshift.cmdstan.data import write_data
from soundshift.errors import RunError

SIGNIFICANT_FIGURES = 5
ELBO_EVALUATIONS = 10
ELBO_SAMPLES = 4
MAX_TREE_DEPTH = 8
STEP_JITTER = 0.2  # so that no trajectory length keeps returning to its start

# cmdstanpy narrates each run and warns by rules that we replace with our own.
get_logger().setLevel(logging.CRITICAL)

Values = Mapping[str, Any]
Draws = dict[str, Floats]  # each with a leading axis of draws


@dataclass(frozen=True, eq=False)
class Chain:
    """A stretch of HMC in which nothing adapts. Without `leapfrogs`, NUTS chooses their number."""

    draws: int
    thin: int
    step_size: float
    variances: Floats  # the diagonal of the inverse metric
    leapfrogs: int | None

    @property
    def iterations(self) -> int:
        return (self.draws - 1) * self.thin + 1

    def arguments(self) -> str:
        engine = f"nuts max_depth={MAX_TREE_DEPTH}"
        if self.leapfrogs:
            engine = f"static int_time={(self.leapfrogs + 0.5) * self.step_size}"
        return (
            f"method=sample num_warmup=0 num_samples={self.iterations} thin={self.thin} "
            f"adapt engaged=0 algorithm=hmc engine={engine} stepsize={self.step_size} "
            f"stepsize_jitter={STEP_JITTER if self.leapfrogs else 0} metric=diag_e"
        )


class Program:
    """A compiled Stan program. Several threads may run it at once."""

    def __init__(self, source: Path) -> None:
        self.model = CmdStanModel(exe_file=executable(source))

    def advi(
        self, data: Values, init: Values, seed: int, steps: int, step_size: float, draws: int
    ) -> tuple[Draws, Floats]:
        """Draws from mean-field ADVI after exactly `steps` steps, and the trace of its ELBO."""
        with _scratch() as folder:
            self.model.variational(
                **input_files(folder, data, init),
                output_dir=folder,
                seed=seed,
                iter=steps,
                eta=step_size,
                adapt_engaged=False,
                tol_rel_obj=1e-12,
                require_converged=False,
                eval_elbo=steps // ELBO_EVALUATIONS,
                elbo_samples=ELBO_SAMPLES,
                draws=draws,
                sig_figs=SIGNIFICANT_FIGURES + 3,
                save_diagnostics=True,
            )
            (diagnostics,) = folder.glob("*diagnostic*.csv")
            (output,) = set(folder.glob("*.csv")) - {diagnostics}
            return read_draws(output, draws), np.loadtxt(diagnostics, delimiter=",", usecols=2)

    def hmc(
        self, data: Values, init: Values, seed: int, chain: Chain, tick: Callable[[], None]
    ) -> Draws:
        """Draws, with the sampler's own columns (`divergent__`). `tick` follows each iteration."""
        said: deque[str] = deque(maxlen=5)

        def listen(line: str) -> None:
            said.append(line)
            if line.startswith("Iteration:"):
                tick()

        # cmdstanpy's `sample` has no trajectories of fixed length.
        with _scratch(said) as folder:
            metric = write_data({"inv_metric": chain.variances}, folder / "metric.json")
            files = input_files(folder, data, init)
            command = [
                *(str(self.model.exe_file), *chain.arguments().split(), f"metric_file={metric}"),
                *("data", f"file={files['data']}", f"init={files['inits']}"),
                *("random", f"seed={seed}"),
                *("output", f"file={folder / 'draws.csv'}", f"sig_figs={SIGNIFICANT_FIGURES}"),
                "refresh=1",
            ]
            do_command(command, fd_out=None, pbar=listen)
            draws = read_draws(folder / "draws.csv", chain.draws)
        if chain.leapfrogs:
            # Acceptance underflows when the energy is off by 745; NUTS calls 1,000 divergent.
            draws["divergent__"] = draws["accept_stat__"] == 0
            draws["n_leapfrog__"] = np.full(chain.draws, chain.leapfrogs)
        return draws


@contextmanager
def _scratch(last_words: deque[str] | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="soundshift-") as scratch:
        try:
            yield Path(scratch)
        except (RuntimeError, ValueError) as error:
            cause = " ".join(last_words or ()).strip() or str(error).split("Command and")[0]
            raise RunError(f"CmdStan failed: {cause}") from error


def input_files(folder: Path, data: Values, init: Values) -> dict[str, Any]:
    """Write them, and name them as cmdstanpy's arguments."""
    named = {"data": data, "inits": init}
    return {key: str(write_data(values, folder / f"{key}.json")) for key, values in named.items()}


def read_draws(output: Path, last: int) -> Draws:
    """The last draws of a run. cmdstanpy cannot read ADVI's output when the step size is given."""
    header, *rows = (line for line in output.read_text().splitlines() if not line.startswith("#"))
    table = np.loadtxt(rows[-last:], delimiter=",", ndmin=2)
    return {name: part.extract_reshape(table) for name, part in stanio.parse_header(header).items()}
