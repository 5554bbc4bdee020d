"""`make ppc` finds the fits of DATA, and never uses a stale one."""

import subprocess
from pathlib import Path

from soundshift.cli import main
from soundshift.dialects.simulation.corpus import simulate


def test_ppc_fits_first_and_then_refuses_changed_options_or_data(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pairs = simulate(400, 4, 2).pairs
    pairs.to_csv("my words.csv", index=False)
    ppc = ["ppc", "--data", "my words.csv"]
    assert main([*ppc, "-K", "2"]) == 0
    assert Path("results/my words/ggp/ppc.csv").exists()
    assert main([*ppc, "-K", "3"]) == 2
    assert "K = 2, not 3" in capsys.readouterr().err
    pairs[1:].to_csv("my words.csv", index=False)
    assert main(ppc) == 2
    assert "as it is now" in capsys.readouterr().err


def test_make_hands_a_path_to_the_command_as_text():
    path = 'it\'s $(HOME) `id` "x".csv'
    printed = subprocess.run(
        [
            "make",
            "-s",
            "-o",
            "setup",
            "fit-bgp",
            f"DATA={path}",
            "K=3",
            "SOUNDSHIFT=printf '%s\\n'",
        ],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    assert printed.stdout.splitlines()[:6] == ["fit", path, "--model", "bgp", "-K", "3"]
