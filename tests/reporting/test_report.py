from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import soundshift
from saved_results import (
    save_comparison,
    save_fit,
    synthetic_fit,
    synthetic_ranking,
    synthetic_reconstruction,
)
from soundshift.cli import main
from soundshift.dialects.evaluation.saved import load_comparison
from soundshift.storage.folder import replacing


def test_the_page_goes_in_the_first_folder_with_its_figures(tmp_path, capsys):
    compared = save_comparison(tmp_path / "compare")
    fit = save_fit(synthetic_fit(holdout=100), tmp_path / "fit")
    assert main(["report", str(fit), str(compared), str(fit)]) == 0
    assert str(fit / "report.html") in capsys.readouterr().out
    page = (fit / "report.html").read_text(encoding="utf-8")
    for said in ("Simulated data", "Use --model shared -K 4", "two scales", "predicts unseen"):
        assert said in page
    assert page.count('data-fit="2"') == 0
    assert {"map.pdf", "comparison.png"} < {path.name for path in fit.glob("figures/*")}
    assert not (compared / "report.html").exists()


def test_out_names_another_folder(tmp_path):
    synthetic_ranking().write(tmp_path / "trees")
    made = soundshift.report(tmp_path / "trees", out=tmp_path / "for print")
    assert made.path.read_text(encoding="utf-8") == made.html
    assert made.path.parent.name == "for print"
    assert "The best tree leads" in made.html
    assert "Simulated" not in made.html


def test_results_in_memory_write_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert soundshift.report(synthetic_reconstruction()).path is None
    assert not list(tmp_path.iterdir())


def test_the_summary_owns_up_to_what_is_missing_or_wrong():
    fit = synthetic_fit("diagonal", components=1)
    fit.dataset.languages[["latitude", "longitude"]] = np.nan
    page = soundshift.report(replace(fit, run=fit.run | {"notes": ["Start 2 failed."]})).html
    for said in (
        "Take care.</strong> Start 2 failed.",
        "No map",
        "not tested on unseen",
        "was not checked",
    ):
        assert said in page


def test_a_failed_null_check_leads_the_summary(tmp_path):
    compared = load_comparison(save_comparison(tmp_path))
    assert "null check failed" not in soundshift.report(compared).html
    verdict = "The labels do not matter: do not read these components as dialect groups."
    failed = replace(compared, details=compared.details | {"null_check": verdict})
    page = soundshift.report(synthetic_ranking(), failed).html
    assert page.split("<li><strong>")[1].startswith(f"The null check failed.</strong> {verdict}")


def test_the_summary_names_the_file_of_the_winning_tree():
    ranking = synthetic_ranking()
    named = replace(ranking, table=ranking.table.assign(source=["mine.nwk", "glottolog.nwk"]))
    assert "mine.nwk is 30.0 nats more likely than glottolog.nwk" in soundshift.report(named).html


def test_laws_and_cognates_have_their_sections(tmp_path):
    forms = [" ".join(sounds) for sounds in product("ptkmn", "aiu", "ptkls", "aiu")][::3]
    rows = [
        (language, str(concept), form.replace("p", "f") if language != "A" else form)
        for language in "ABC"
        for concept, form in enumerate(forms)
    ]
    words = pd.DataFrame(rows, columns=["language", "concept", "form"])
    soundshift.cognates(words, out=tmp_path / "sets")
    soundshift.laws(words.assign(cognate_set=words["concept"]), ancestor="A", out=tmp_path / "laws")
    page = soundshift.report(tmp_path / "laws", tmp_path / "sets").html
    for said in ("75 cognate sets.", "2 sound laws in 2 languages.", "derive 100% of the 150"):
        assert said in page
    assert "The most widespread is p &gt; f, in 2 languages." in page
    assert "reconstructed" not in page
    bare = soundshift.report(soundshift.laws(words)).html
    assert "sets were found by the program" in bare and "etyma that the program recon" in bare


def test_a_reconstruction_with_empty_tables_still_has_a_page():
    full = synthetic_reconstruction()
    empty = replace(full, **{n: getattr(full, n)[:0] for n in ("forms", "rules", "derivations")})
    assert "<h2>Derivations</h2>" in soundshift.report(empty).html


def test_other_results_and_a_users_own_page_are_refused(tmp_path):
    with replacing(tmp_path / "aligned", "align", {}):
        pass
    with pytest.raises(soundshift.InputError, match="`soundshift align`"):
        soundshift.report(tmp_path / "aligned")
    (save_comparison(tmp_path / "compare") / "report.html").write_text("mine")
    with pytest.raises(soundshift.InputError, match="will not be overwritten"):
        soundshift.report(tmp_path / "compare")


def test_reconstructed_etyma_are_starred_and_owned_up_to():
    fit = synthetic_fit(words=60)
    assert "were reconstructed" not in soundshift.report(fit).html
    words = fit.dataset.words
    guessed = words.assign(reconstructed=words.index < 2)
    page = soundshift.report(replace(fit, dataset=replace(fit.dataset, words=guessed))).html
    assert "The etyma of 2 of the 60 words were reconstructed." in page
    assert f'"*{words["etymon"][0]}"' in page


def test_languages_go_by_their_names_and_two_with_one_name_stay_apart():
    names = {"West": "Ava", "East": "Ava", "A": "Bel"}
    results = synthetic_reconstruction(), synthetic_ranking()
    named = (replace(each, details=each.details | {"names": names}) for each in results)
    page = soundshift.report(*named).html
    for said in ("Old → Ava (West)</h3>", "Old → Ava (East)</h3>", '"Bel"', "Bel, B</p>"):
        assert said in page


def test_a_name_with_a_backslash_is_read_back_from_its_own_tree(tmp_path):
    synthetic_reconstruction(west="West\\ End\\").write(tmp_path)
    assert "Old → West\\ End\\</h3>" in soundshift.report(tmp_path).html
