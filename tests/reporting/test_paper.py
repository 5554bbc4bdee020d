import pandas as pd
import pytest

import soundshift
from saved_results import save_fit, synthetic_fit
from soundshift import dialects
from soundshift.cli import main
from soundshift.commands import stages


@pytest.fixture
def requests(monkeypatch):
    """Small planted fits stand in for the corpus's, and what was asked of `fit` is kept."""
    asked = []

    def small_fit(prepared, settings, holdout, out):
        asked.append((*prepared, settings.model, settings.K, settings.starts, settings.seed))
        return soundshift.load_fit(save_fit(synthetic_fit(settings.model), out))

    monkeypatch.setattr(stages, "changes", lambda *given: given)
    monkeypatch.setattr(dialects, "compile_models", lambda names: None)
    monkeypatch.setattr(dialects, "fit_prepared", small_fit)
    return asked


def test_three_models_five_figures_and_the_table(tmp_path, requests, capsys):
    assert main(["paper", "--out", str(tmp_path), "--seed", "7"]) == 0
    corpus = "cdial", {"alignments": "supplied"}
    assert requests == [(*corpus, model, 10, 4, 7) for model in ("diagonal", "bgp", "ggp")]

    table = pd.read_csv(tmp_path / "paper.csv", index_col=["statistic", "model"])
    assert list(table.loc["entropy", "paper"]) == [1.058, 1.255, 1.259]
    assert list(table.loc["geography_rho", "paper"]) == [0.28, 0.34, 0.26]
    checks = pd.read_csv(tmp_path / "ppc.csv", index_col=["fit", "statistic"])
    assert table.loc[("accuracy", "bgp"), "value"] == checks.loc[("BGP", "accuracy"), "value"]
    for name in ("map", "relevance-bgp", "relevance-ggp", "entropy", "accuracy"):
        assert (tmp_path / f"figures/{name}.pdf").exists()
    printed = capsys.readouterr().out
    assert "1.058" in printed and "nan" not in printed.lower()
    page = soundshift.report(tmp_path)
    assert page.path == tmp_path / "report.html"
    assert all(name in page.html for name in ("Diagonal", "BGP", "GGP"))


def test_a_folder_of_other_results_is_refused_before_any_fit(tmp_path, requests):
    with pytest.raises(soundshift.InputError, match="another --out"):
        soundshift.paper(out=save_fit(synthetic_fit(), tmp_path))
    assert not requests
