import shutil
import subprocess
from pathlib import Path

import pytest

from saved_results import save_fit, synthetic_fit

SCRIPT = Path(__file__).parents[2] / "examples" / "admixture.R"


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize("components", [1, 3])
def test_r_draws_the_admixture_plot_from_the_csv_files(tmp_path, components):
    fit = synthetic_fit(components=components)
    awkward = ["NA", "1.1", "1.10", "Apurinã", "a,b", "=SUM(A1)"]
    renamed = dict(zip(fit.dataset.languages["language"], awkward, strict=True))
    for table in (fit.dataset.languages, fit.dataset.words):
        table["language"] = table["language"].map(renamed)
    plot = tmp_path / "the plot.pdf"
    command = ["Rscript", SCRIPT, save_fit(fit, tmp_path / "a fit"), plot]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f"6 languages and {components} components" in run.stdout
    assert plot.read_bytes().startswith(b"%PDF")
