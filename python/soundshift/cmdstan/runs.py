"""One run of CmdStan at a time, in a scratch folder, with its draws read back as arrays."""

import logging
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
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
ELBO_EVALUATIONS = 10
ELBO_SAMPLES = 4

# cmdstanpy narrates each run and warns by rules that we replace with our own.
get_logger().setLevel(logging.CRITICAL)

Values = Mapping[str, Any]
Draws = dict[str, Floats]  # each with a leading axis of draws


@dataclass(frozen=True)
class Chain:
    """How long NUTS runs. Only the step size adapts during the warm-up."""

    warmup: int
    draws: int
    max_depth: int
    thin: int = 1


class Program:
    """A compiled Stan program."""

    def __init__(self, source: Path) -> None:
        self._model = CmdStanModel(exe_file=executable(source))
        self._folder: Path | None = None
        self._lines_written = self._bytes_read = 0

    def advi(
        self, data: Values, init: Values, seed: int, steps: int, step_size: float, draws: int
    ) -> tuple[Draws, Floats]:
        """Draws from mean-field ADVI after exactly `steps` steps, and the trace of its ELBO."""
        with self._scratch() as folder:
            self._model.variational(
                **_files(folder, data, init),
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
            trace = np.loadtxt(next(folder.glob("*diagnostic*")), delimiter=",", usecols=2)
            return _read_draws(folder, draws), trace

    def nuts(self, data: Values, init: Values, seed: int, chain: Chain, variances: Floats) -> Draws:
        """Draws from NUTS with a fixed diagonal metric, with its own columns (`divergent__`)."""
        with self._scratch() as folder:
            self._model.sample(
                **_files(folder, data, init),
                seed=seed,
                chains=1,
                iter_warmup=chain.warmup,
                iter_sampling=chain.draws * chain.thin,
                thin=chain.thin,
                max_treedepth=chain.max_depth,
                metric="diag_e",
                inv_metric=str(write_data({"inv_metric": variances}, folder / "metric.json")),
                step_size=0.1,
                adapt_init_phase=0,
                adapt_metric_window=0,
                adapt_step_size=chain.warmup,
                save_warmup=True,
                sig_figs=SIGNIFICANT_FIGURES,
                show_progress=False,
            )
            return _read_draws(folder, chain.draws)

    def log_density(self, data: Values, parameters: Values) -> tuple[float, Floats]:
        """The log density, up to a constant, and its gradient on the unconstrained scale."""
        with self._scratch() as folder:
            files = _files(folder, data, parameters)
            row = self._model.log_prob(files["inits"], files["data"], sig_figs=17).to_numpy()[0]
            return row[0], row[1:]

    def evaluate(self, data: Values, parameters: Values) -> dict[str, Any]:
        """All that the program derives from these parameters."""
        with self._scratch() as folder:
            self._model.sample(
                **_files(folder, data, parameters),
                chains=1,
                iter_sampling=1,
                fixed_param=True,
                adapt_engaged=False,
                sig_figs=17,
                show_progress=False,
            )
            return {name: values[0] for name, values in _read_draws(folder, 1).items()}

    def iterations_written(self) -> int:
        """How far the current run of NUTS has come. Safe to call from another thread."""
        with suppress(FileNotFoundError):
            for path in self._folder.glob("*.csv") if self._folder else ():
                with path.open("rb") as output:
                    output.seek(self._bytes_read)
                    new = output.read()
                self._bytes_read += len(new)
                self._lines_written += new.count(b"\n") - new.count(b"#")
        return self._lines_written

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="soundshift-") as scratch:
            self._folder, self._lines_written, self._bytes_read = Path(scratch), 0, 0
            try:
                yield Path(scratch)
            except (RuntimeError, ValueError) as error:
                raise RunError(f"CmdStan failed: {str(error).split('Command and')[0]}") from error
            finally:
                self._folder = None


def _files(folder: Path, data: Values, init: Values) -> dict[str, Any]:
    return {
        "data": str(write_data(data, folder / "data.json")),
        "inits": str(write_data(init, folder / "init.json")),
        "output_dir": folder,
    }


def _read_draws(folder: Path, last: int) -> Draws:
    """The last draws of a run. cmdstanpy cannot read ADVI's output when the step size is given."""
    (output,) = (path for path in folder.glob("*.csv") if "diagnostic" not in path.name)
    header, *rows = (line for line in output.read_text().splitlines() if not line.startswith("#"))
    table = np.loadtxt(rows[-last:], delimiter=",", ndmin=2)
    return {name: part.extract_reshape(table) for name, part in stanio.parse_header(header).items()}
