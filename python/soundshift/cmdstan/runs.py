"""Runs of CmdStan, each in a scratch folder, with its draws read back as arrays."""

import hashlib
import logging
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any

import numpy as np
import stanio
from cmdstanpy import CmdStanModel
from cmdstanpy.utils import get_logger

from soundshift.arrays import Floats
from soundshift.cmdstan.build import executable
from soundshift.cmdstan.data import write_data
from soundshift.errors import RunError

SIGNIFICANT_FIGURES = 5
ELBO_SAMPLES = 4
MAX_TREE_DEPTH = 8
STEP_JITTER = 0.4  # so that no trajectory length keeps returning to its start

# cmdstanpy narrates each run and warns by rules that we replace with our own.
get_logger().setLevel(logging.CRITICAL)

Values = Mapping[str, Any]
Tick = Callable[[], None]
Draws = dict[str, Floats]  # each with a leading axis of draws


@dataclass(frozen=True, eq=False)
class Lap:
    """A stretch of HMC in which nothing adapts. Without `leapfrogs`, NUTS chooses their number."""

    draws: int
    thin: int
    step_size: float
    variances: Floats  # the diagonal of the inverse metric
    leapfrogs: int | None

    @property
    def iterations(self) -> int:
        return (self.draws - 1) * self.thin + 1

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.arguments().encode() + self.variances.tobytes()).hexdigest()[:12]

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
    ) -> tuple[Draws, float]:
        """Draws from mean-field ADVI after exactly `steps` steps, and its ELBO."""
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
                eval_elbo=steps,
                elbo_samples=ELBO_SAMPLES,
                draws=draws,
                sig_figs=SIGNIFICANT_FIGURES + 3,
                save_diagnostics=True,
            )
            (diagnostics,) = folder.glob("*diagnostic*.csv")
            (output,) = set(folder.glob("*.csv")) - {diagnostics}
            elbo = np.loadtxt(diagnostics, delimiter=",", usecols=2, ndmin=1)[-1]
            return read_draws(output, draws), float(elbo)

    def optimum(self, data: Values, iterations: int) -> Draws:
        """The parameters where L-BFGS ends, when it starts from zero."""
        with _scratch() as folder:
            output = self._run(folder, data, ["method=optimize", f"iter={iterations}", "init=0"])
            return {name: values[0] for name, values in read_draws(output, 1).items()}

    def hmc(self, data: Values, init: Values, seed: int, lap: Lap, tick: Tick) -> Draws:
        """Draws, with the sampler's own columns (`divergent__`). `tick` follows each iteration."""
        with _scratch() as folder:
            metric = write_data({"inv_metric": lap.variances}, folder / "metric.json")
            arguments = [
                *lap.arguments().split(),
                f"metric_file={metric}",
                *_start(folder, init, seed),
            ]
            draws = read_draws(self._run(folder, data, arguments, tick), lap.draws)
        if lap.leapfrogs:
            # Acceptance underflows when the energy is off by 745; NUTS calls 1,000 divergent.
            draws["divergent__"] = draws["accept_stat__"] == 0
            draws["n_leapfrog__"] = np.full(lap.draws, lap.leapfrogs)
        return draws

    def _run(
        self,
        folder: Path,
        data: Values,
        arguments: list[str],
        tick: Tick = lambda: None,
    ) -> Path:
        """For what cmdstanpy lacks, such as trajectories of fixed length. Returns the output."""
        output, said = folder / "draws.csv", deque[str](maxlen=5)
        command = [
            *(str(self.model.exe_file), *arguments),
            *("data", f"file={write_data(data, folder / 'data.json')}"),
            *("output", f"file={output}", f"sig_figs={SIGNIFICANT_FIGURES}", "refresh=1"),
        ]
        with Popen(command, stdout=PIPE, stderr=STDOUT, text=True, errors="replace") as process:
            for line in process.stdout or ():
                said.append(line.strip())
                if line.startswith("Iteration:"):
                    tick()
        if process.returncode:
            raise RuntimeError(" ".join(said))
        return output


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="soundshift-") as scratch:
        try:
            yield Path(scratch)
        except (RuntimeError, ValueError) as error:
            raise RunError(f"CmdStan failed: {str(error).split('Command and')[0]}") from error


def _start(folder: Path, init: Values, seed: int) -> list[str]:
    return [f"init={write_data(init, folder / 'inits.json')}", "random", f"seed={seed}"]


def input_files(folder: Path, data: Values, init: Values) -> dict[str, Any]:
    """Write them, and name them as cmdstanpy's arguments."""
    named = {"data": data, "inits": init}
    return {key: str(write_data(values, folder / f"{key}.json")) for key, values in named.items()}


def read_draws(output: Path, last: int) -> Draws:
    """The last draws of a run. cmdstanpy cannot read ADVI's output when the step size is given."""
    lines = output.read_text(encoding="latin-1").splitlines()  # Comments hold paths, in any bytes.
    header, *rows = (line for line in lines if not line.startswith("#"))
    table = np.loadtxt(rows[-last:], delimiter=",", ndmin=2)
    return {name: part.extract_reshape(table) for name, part in stanio.parse_header(header).items()}
