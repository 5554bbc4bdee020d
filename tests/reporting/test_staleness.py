"""No page or figure passes for current when the results that it shows are not."""

import shutil
from dataclasses import replace

import pytest

import soundshift
from saved_results import save_fit, synthetic_fit, synthetic_ranking
from soundshift.reporting.figures import fonts
from soundshift.storage.folder import read_record


@pytest.fixture
def two(tmp_path):
    for name in "AB":
        synthetic_ranking().write(tmp_path / name)
    return tmp_path / "A", tmp_path / "B"


def test_a_report_is_not_put_among_other_results(two):
    with pytest.raises(soundshift.InputError, match="holds other results"):
        soundshift.report(two[0], out=two[1])
    assert not (two[1] / "report.html").exists()


@pytest.mark.parametrize("apart", [False, True])
def test_a_report_is_renamed_when_anything_in_it_is_replaced(two, tmp_path, apart):
    out = tmp_path / "pages" if apart else two[0]
    page = soundshift.report(*two, out=out)
    synthetic_ranking().write(shutil.copytree(two[1], tmp_path / "copy"))
    assert page.path.exists()

    synthetic_ranking().write(two[1])
    assert not page.path.exists()
    assert (out / "report.outdated.html").read_text("utf-8") == page.html
    assert read_record(out, read_record(out)["files"])

    soundshift.report(*two, out=out)
    assert [path.name for path in out.glob("*.html")] == ["report.html"]


def test_a_script_without_a_font_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", list)
    fit = synthetic_fit(words=100)
    languages = fit.dataset.languages.assign(name="ᨠᨡ")
    soundshift.ppc(
        save_fit(replace(fit, dataset=replace(fit.dataset, languages=languages)), tmp_path)
    )
    assert capsys.readouterr().err.count("No installed font has the Tai script") == 1
