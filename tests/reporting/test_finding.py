"""`make ppc` finds the fits of DATA, and never uses a stale one."""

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


def test_a_report_never_starts_a_fit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["report", "--data", "example"]) == 2
    assert "no results of example" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
