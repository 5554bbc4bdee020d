"""Q matrices for pong (Behr et al. 2016), which draws the modes of several runs side by side."""

import re
from pathlib import Path

import numpy as np

from soundshift.dialects.saved import Fit


def write_pong(fit: Fit, folder: Path) -> None:
    """Each start is a run, and each language a population of one individual."""
    folder.mkdir(exist_ok=True)
    shares = fit.posterior.theta.mean(axis=1, dtype=float)
    components = shares.shape[-1]
    runs = []
    for start, matrix in enumerate(shares, start=1):
        np.savetxt(folder / f"start-{start}.Q", matrix, fmt="%.6f")
        runs.append(f"K{components}-start-{start}\t{components}\tstart-{start}.Q")
    # pong splits IDs at spaces, so languages go by a code and `names.txt` gives their names.
    codes = [f"L{number + 1}" for number in range(shares.shape[1])]
    names = [
        f"{code}\t{_label(name) or code}"
        for code, name in zip(codes, fit.dataset.languages["name"], strict=True)
    ]
    for name, lines in {"filemap": runs, "ind2pop": codes, "names": names}.items():
        (folder / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _label(name: str) -> str:
    """A name without what would be a comment, a new column, markup or a formula."""
    return " ".join(re.sub(r'[#<>&"=+@]', " ", name).split()).lstrip("- ")
