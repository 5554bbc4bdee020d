"""`reconstruct`, against the truth of simulated families."""

import pandas as pd
import pytest

import soundshift
from soundshift import processes
from soundshift.cli import main
from soundshift.edits.saved import RECONSTRUCTION_FILES, load_reconstruction
from soundshift.edits.simulation import example, simulate
from soundshift.errors import InputError
from soundshift.locations import DATA_DIR

TRUTH = example()
SMALL = simulate("((A,B)AB,C)Proto;", 200, known_roots=0.7, missing=0)
CELL = ["cognate_set", "language"]


def share_right(found, truth):
    both = found.merge(truth.true_forms.astype(str), on=CELL)
    assert len(both) == len(found) > 0
    return (both["segments_x"] == both["segments_y"]).mean()


def wide(family):
    table = family.wordlist.pivot(index="COGID", columns="DOCULECT", values="TOKENS")
    return table.fillna("").reset_index().rename_axis(columns=None)


@pytest.fixture(scope="module")
def result():
    return soundshift.reconstruct("example", tree=TRUTH.tree)


def test_the_bundled_family_is_what_the_simulator_makes(tmp_path):
    TRUTH.write(tmp_path)
    for made in tmp_path.iterdir():
        assert made.read_bytes() == (DATA_DIR / "example-family" / made.name).read_bytes()


def test_the_roots_missing_words_are_recovered_best_first(result):
    assert len(result.best) == 300 - (TRUTH.wordlist["DOCULECT"] == "Proto").sum()
    assert share_right(result.best, TRUTH) > 0.8
    for _, candidates in result.forms.groupby(CELL):
        assert candidates["probability"].is_monotonic_decreasing
        assert 0 < candidates["probability"].sum() <= 1 + 1e-9
        assert candidates["rank"].tolist() == list(range(1, len(candidates) + 1))
        assert candidates["segments"].is_unique


def test_the_laws_are_found_on_their_edges_and_in_their_contexts(result):
    found = {
        (row.child, *change)
        for row in result.rules.itertuples()
        for change in zip(row.source.split(), row.outcome.split(), strict=True)
    }
    assert found == {(law.child, law.source, law.outcome) for law in TRUTH.true_rules.itertuples()}
    assert {"o > ɔ", "o > u / _ #", "k > tʃ / _ V[front]"} <= set(result.rules["rule"])
    assert result.rules["probability"].between(0, 1).all()


def test_derivations_join_up_and_recover_the_inner_nodes(result):
    table = result.derivations
    assert share_right(table[table["status"] == "inferred"], TRUTH) > 0.85
    assert share_right(table[table["status"] == "attested"], TRUTH) == 1
    predicted = table[table["status"] == "predicted"]
    assert predicted["segments"].tolist() == result.best["segments"].tolist()
    words = table.set_index(CELL)["segments"]
    for row in table[table["parent"] != ""].itertuples():
        above, below = row.parent_aligned.split(), row.aligned.split()
        assert [s for s in above if s != "-"] == words[row.cognate_set, row.parent].split()
        assert [s for s in below if s != "-"] == row.segments.split()
        assert row.changes.count(">") == sum(a != b for a, b in zip(above, below, strict=True))


@pytest.mark.parametrize("model", ["loglinear", "2007"])
@pytest.mark.parametrize("target", ["Proto", "Kesh", "Hills"])
def test_the_tree_alone_predicts_any_node(model, target):
    found = soundshift.reconstruct("example", tree=TRUTH.tree, target=target, model=model)
    assert set(found.forms["language"]) == {target}
    assert share_right(found.best, TRUTH) > 0.7


def test_an_ancestor_without_any_word_is_closer_to_the_truth_than_its_descendants():
    family = simulate("(A,B,C,D)Proto;", 150, seed=2)
    found = soundshift.reconstruct(family.wordlist, target="Proto")
    assert found.tree.root == "Proto"
    modern = family.true_forms.astype(str).query("language != 'Proto'")
    rivals = [
        share_right(f.assign(language="Proto"), family) for _, f in modern.groupby("language")
    ]
    assert share_right(found.best, family) > max(rivals) + 0.1


def test_with_train_each_set_is_predicted_on_its_own():
    table = wide(SMALL)
    train, test = table[:160], table[160:].assign(B="?")
    together = soundshift.reconstruct(test, train=train, tree=SMALL.tree).forms
    assert share_right(together[together["rank"] == 1], SMALL) > 0.7
    # The second row holds the first one's answer, and a sound that training never met.
    spoiler = table[170:171].assign(COGID="spoiler", C="ʘ a ʘ")
    alone = soundshift.reconstruct(pd.concat([spoiler, test[10:11]]), train=train, tree=SMALL.tree)
    expected = together[together["cognate_set"] == "171"].reset_index(drop=True)
    pd.testing.assert_frame_equal(alone.forms, expected)
    assert "ʘ a ʘ" in set(alone.derivations["segments"])


def test_predictions_keep_the_spelling_of_the_data():
    words = SMALL.wordlist.assign(TOKENS=SMALL.wordlist["TOKENS"].str.replace("k", "g"))
    found = soundshift.reconstruct(words, tree=SMALL.tree)
    assert "g" in "".join(found.forms["segments"])
    assert "ɡ" not in "".join([*found.forms["segments"], *found.rules["rule"]])


def test_the_files_do_not_depend_on_the_number_of_cores(tmp_path, monkeypatch):
    for cores in (1, 3):
        monkeypatch.setattr(processes, "available_cores", lambda cores=cores: cores)
        assert main(["reconstruct", "example", "--out", str(tmp_path / str(cores))]) == 0
    for name in RECONSTRUCTION_FILES:
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "3" / name).read_bytes()
    saved = load_reconstruction(tmp_path / "1")
    assert saved.details["simulated"]
    assert saved.tree.root == "Proto"
    assert share_right(saved.best, TRUTH) > 0.8


def test_what_cannot_be_used_is_listed():
    table = pd.concat([wide(SMALL), pd.DataFrame([{"COGID": "lone", "Proto": "?"}])]).fillna("")
    found = soundshift.reconstruct(table, tree="(A,B);", target="Proto")
    assert found.tree.names == ("Proto", "A", "B")
    assert found.dropped.groupby("language").size().to_dict() == {"C": 200, "Proto": 1}


@pytest.mark.parametrize(
    "rows",
    [
        [["1", "p a", "b a", ""], ["2", "?", "b i", ""]],
        [["1", "a", "a", "a"]],
        [["1", "p a", "b a", "?"], ["2", "t a", "", "?"]],
        [[str(k), "t a " * 25, "ŋ u " * 25, "?" if k else "i"] for k in range(3)],
    ],
)
def test_tiny_and_odd_families_give_a_word_for_each_question(rows):
    table = pd.DataFrame(rows, columns=["COGID", "A", "B", "C"])
    best = soundshift.reconstruct(table).best
    assert len(best) == max((table == "?").sum().sum(), 1)
    assert best["probability"].between(0, 1).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "Arunna"}, "Did you mean Aruna"),
        ({"outgroup": "Atlantis"}, "no such language"),
        ({"outgroup": "Aruna,Belim,Kesh,Doran,Elvi,Fanu"}, "leave some languages"),
        ({"outgroup": "Kesh", "tree": "(Aruna,Kesh);"}, "--tree or --outgroup"),
        ({"tree": "(Aruna,Belim)Proto;", "target": "Kesh"}, "tree lacks Kesh"),
        ({"tree": "(Aruna,Belim)Proto;", "ancestor": "Aruna"}, "root is not Aruna"),
        ({"tree": "(Aruna,Belim);(Belim,Kesh);"}, "2 trees"),
        ({"target": "Middle", "ancestor": "Proto"}, "Give a --tree"),
        ({"model": "neural"}, "must be one of"),
    ],
)
def test_options_that_do_not_fit_the_data_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        soundshift.reconstruct("example", **options)


def test_a_word_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit is 50"):
        soundshift.reconstruct(pd.DataFrame({"COGID": ["1"], "A": ["t a " * 30], "B": ["t a"]}))


def test_latin_is_found_to_be_the_ancestor_and_to_lose_its_final_m(shared_data):
    words = pd.read_csv(shared_data / "reconstruction/romance/split-1.tsv", sep="\t", dtype=str)
    words = words[words["COGID"].astype(int) % 8 == 0]
    found = soundshift.reconstruct(words, target="Latin")
    assert found.tree.root == "Latin"
    first = found.rules.query("parent == 'Latin' and rank <= 3")
    assert ("m", "∅", "#") in set(
        zip(first["source"], first["outcome"], first["right"], strict=True)
    )
