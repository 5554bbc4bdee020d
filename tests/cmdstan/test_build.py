import json

import numpy as np
import pytest
from scipy.sparse import csr_array

from soundshift.cmdstan import build, toolchain
from soundshift.cmdstan.data import Positions, write_data
from soundshift.errors import InputError, RunError


def test_stan_counts_from_one(tmp_path):
    values = {
        "A": csr_array([[0, 2.0], [3, 0]]),
        "at": Positions(np.array([0, 4])),
        "x": np.eye(2).T,
    }
    assert json.loads(write_data(values, tmp_path / "data.json").read_text()) == {
        "A": {"1": [2, 3], "2": [2, 1], "3": [1, 2, 3]},
        "A_size": 2,
        "at": [1, 5],
        "x": [[1, 0], [0, 1]],
    }


def test_a_program_is_compiled_again_only_when_it_or_an_include_changes(tmp_path, monkeypatch):
    compiled = []

    def record(text, program, _):
        compiled.append(text)
        program.touch()

    (tmp_path / "makefile").write_text("CMDSTAN_VERSION := 2.39.0")
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    monkeypatch.setenv("SOUNDSHIFT_CACHE", str(tmp_path))
    monkeypatch.setattr(build, "STAN_DIR", tmp_path)
    monkeypatch.setattr(build, "_compile", record)
    (tmp_path / "model.stan").write_text("  #include part.stan")
    for part in ("one", "one", "two"):
        (tmp_path / "part.stan").write_text(part)
        build.executable(tmp_path / "model.stan")
    assert compiled == ["one", "two"]


def test_a_program_that_does_not_compile_gives_the_compilers_message(tmp_path):
    (tmp_path / "broken.stan").write_text("model { x ~ normal(0, 1); }")
    with pytest.raises(RunError, match="not in scope"):
        build.executable(tmp_path / "broken.stan")


@pytest.mark.parametrize("makefile", ["", "CMDSTAN_VERSION := 2.30.1"])
def test_an_unusable_cmdstan_is_named(tmp_path, monkeypatch, makefile):
    (tmp_path / "makefile").write_text(makefile)
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    with pytest.raises(InputError, match="CMDSTAN is"):
        toolchain.find_toolchain()
