import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import soundshift
from saved_results import save_comparison, save_fit, synthetic_fit
from soundshift.cli import main
from soundshift.reporting.figures import style

PAPER_FIGURES = ("map", "relevance-bgp", "relevance-ggp", "entropy", "accuracy")


def texts(figure):
    return [text.get_text() for text in figure.findobj(lambda artist: hasattr(artist, "get_text"))]


def test_each_folder_gets_its_own_checks_and_the_five_figures(tmp_path, capsys):
    models = ("diagonal", "bgp", "ggp")
    folders = [save_fit(synthetic_fit(m, holdout=50), tmp_path / f"é {m}") for m in models]
    assert main(["ppc", *map(str, folders)]) == 0
    for folder in folders:
        table = pd.read_csv(folder / "ppc.csv")
        assert list(table.columns) == ["statistic", "value", "lower", "upper", "note"]
        assert {"entropy", "accuracy", "geography_rho", "heldout_loss"} < set(table["statistic"])
        assert table[["value", "lower", "upper"]].notna().all(axis=None)
        for name in PAPER_FIGURES:
            assert (folder / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
            assert (folder / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
        soundshift.load_fit(folder)
    printed = capsys.readouterr().out
    assert printed.count("Mantel p") == printed.count("simulated data") == 3


def test_figures_name_their_models_and_say_what_needs_saying():
    checks = soundshift.ppc(synthetic_fit("bgp"), synthetic_fit("ggp"))
    assert list(checks.table["fit"].unique()) == ["BGP", "GGP"]
    assert all("Simulated data" in texts(figure) for figure in checks.figures.values())
    assert {"BGP", "GGP"} < set(texts(checks.figures["entropy"]))
    assert "two scales, not four" in " ".join(texts(checks.figures["relevance-bgp"]))
    assert "two scales" not in " ".join(texts(checks.figures["relevance-ggp"]))


@pytest.mark.filterwarnings("error")
def test_names_are_drawn_as_they_are_typed():
    fit = synthetic_fit()
    names = [r"$\nosuchcommand$", "_under", "ʈʰ r̩ bʱ ɳ ʋ ∅", "100% {x}", "<b>", "Ῥωμαίικα"]
    fit.dataset.languages["name"] = names
    figures = soundshift.ppc(fit).figures
    for name in ("map", "admixture"):
        assert set(names) < set(texts(figures[name]))
        assert style.render(figures[name], "pdf").startswith(b"%PDF")


def test_one_language_one_component_and_no_coordinates_still_give_results(tmp_path, capsys):
    fit = synthetic_fit("diagonal", languages=1, components=1)
    fit.dataset.languages[["latitude", "longitude"]] = np.nan
    assert main(["ppc", str(save_fit(fit, tmp_path))]) == 0
    table = pd.read_csv(tmp_path / "ppc.csv", index_col="statistic")
    assert table.loc[["entropy", "geography_rho"], "note"].str.contains("one component").all()
    assert {path.stem for path in tmp_path.glob("figures/*.png")} == {"accuracy", "admixture"}
    assert "No map" in capsys.readouterr().out


def test_out_leaves_the_fit_alone_and_a_rerun_gives_the_same_bytes(tmp_path):
    fit, out = save_fit(synthetic_fit(languages=4), tmp_path / "fit"), tmp_path / "out"
    runs = []
    for _ in range(2):
        soundshift.ppc(fit, out=out)
        runs.append((out / "run.json").read_text())
    assert runs[0] == runs[1]  # It holds every file's checksum.
    assert pd.read_csv(out / "ppc.csv").columns[0] == "fit"
    assert not (fit / "ppc.csv").exists()


def test_bad_folders_get_one_clear_error(tmp_path, capsys):
    edited, taken = (save_fit(synthetic_fit(), tmp_path / name) for name in ("edited", "taken"))
    (edited / "tokens.csv").write_text("word_id,change_id\n1,1\n")
    (taken / "ppc.csv").write_text("my own notes")
    messages = {
        edited: "tokens.csv was changed",
        taken: "will not be overwritten",
        tmp_path / "absent": "holds no soundshift results",
        save_comparison(tmp_path / "compared"): "not a fit",
    }
    for folder, message in messages.items():
        assert main(["ppc", str(folder)]) == 2
        assert message in capsys.readouterr().err
    assert (taken / "ppc.csv").read_text() == "my own notes"


def test_reporting_needs_no_cmdstan_dask_or_numba():
    code = "import sys, soundshift.reporting.page; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"cmdstanpy", "distributed", "numba"} & set(loaded.stdout.split())
