"""What a Stan program computes at one point."""

import tempfile
from pathlib import Path

from soundshift.cmdstan.runs import input_files, read_draws


def log_density(program, data, parameters):
    """The log density, up to a constant, and its gradient on the unconstrained scale."""
    with tempfile.TemporaryDirectory() as folder:
        files = input_files(Path(folder), data, parameters)
        row = program.model.log_prob(files["inits"], files["data"], sig_figs=17).to_numpy()[0]
    return row[0], row[1:]


def evaluate(program, data, parameters):
    """All that the program derives from these parameters."""
    with tempfile.TemporaryDirectory() as folder:
        program.model.sample(
            **input_files(Path(folder), data, parameters),
            output_dir=folder,
            chains=1,
            iter_sampling=1,
            fixed_param=True,
            adapt_engaged=False,
            sig_figs=17,
            show_progress=False,
        )
        draws = read_draws(next(Path(folder).glob("*.csv")), 1)
    return {name: values[0] for name, values in draws.items()}
