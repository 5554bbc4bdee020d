import random

import numpy as np
import pandas as pd
import pytest

import soundshift
from planted_laws import cascade, noisy, pairs_by, words
from soundshift.cli import main
from soundshift.comparative.laws import batches
from soundshift.comparative.laws.deriving import derive
from soundshift.comparative.laws.finding import find_laws
from soundshift.comparative.laws.learning import learn, weaker
from soundshift.comparative.laws.learning.cascade import Cascade, Draft
from soundshift.comparative.laws.learning.sounds import Sounds
from soundshift.comparative.laws.learning.sounds import Test as PlaceTest
from soundshift.comparative.laws.learning.wording import worded
from soundshift.errors import InputError

ETYMA = words(1400, seed=0)


def texts(pairs, most=None):
    return [found.text for found in find_laws(pairs, most)]


def table(count=300, **laws):
    rows = [
        (language, " ".join(etymon), " ".join(reflex))
        for language, own in laws.items()
        for etymon, reflex in pairs_by(own, ETYMA[:count])
    ]
    return pd.DataFrame(rows, columns=["language", "etymon", "reflex"])


@pytest.mark.parametrize(
    "law",
    [
        "p t k > b d ɡ / V _ V",
        "k > ʃ / _ a",
        "a > e / _ C₀ i",
        "∅ > e / # _ r",
        "C > ∅ / _ #",
        "an > õ / _ C",
        "a > ə / in the last syllable",
        "V[oral] > [nasal] / _ C[nasal]",
        "o > u / under stress by weight",
    ],
)
def test_a_planted_law_comes_back_in_the_same_words(law):
    assert texts(pairs_by([law], ETYMA[:400])) == [law]


@pytest.mark.parametrize(
    ("laws", "relation"),
    [
        (["e > i / _ #", "t > s / _ i"], "feeds"),
        (["a > e / _ #", "k > ʃ / _ a"], "bleeds"),
        (["t > s / _ i", "e > i / _ #"], "counterfeeding"),
        (["k > ʃ / _ a", "a > e / _ #"], "counterbleeding"),
    ],
)
def test_the_order_is_established_only_where_laws_interact(laws, relation):
    found = soundshift.laws(table(500, Ava=["p > f", *laws]))
    stated = found.laws.set_index("order")["law"]
    assert [law for law in stated if law != "p > f"] == laws
    [row] = found.order.to_dict("records")
    assert [stated[row["first"]], stated[row["second"]], row["relation"]] == [*laws, relation]
    assert found.text.count("Its order is free.") == 1


def test_random_lists_of_laws_derive_new_words():
    shares, counts = [], []
    for seed in range(8):
        pairs = pairs_by(cascade(8, seed), ETYMA)
        laws, _ = learn(pairs[:400])
        shares.append(np.mean([not each.errors for each in derive(laws, pairs[400:])[0]]))
        counts.append(len(laws))
    assert np.mean(shares) >= 0.99
    assert np.mean(counts) <= 8.5


@pytest.mark.parametrize("count", [30, 300, 1400])
def test_noise_yields_no_laws(count):
    for pairs in noisy(ETYMA[:count], random.Random(count)).values():
        assert texts(pairs) == []


def test_laws_are_found_through_noise_and_their_exceptions_listed():
    pairs = pairs_by(["k > ʃ / _ a"], ETYMA[:600])
    escaped = [at for at, (etymon, reflex) in enumerate(pairs) if etymon != reflex][::10]
    for at in escaped:
        pairs[at] = pairs[at][0], pairs[at][0]
    [found] = find_laws(pairs)
    assert (found.left, found.source, found.right, found.outcome) == ("", "k", "a", "ʃ")
    assert sorted(found.evidence.exceptions) == escaped
    assert found.evidence.chance == 1 - len(escaped) / len(found.evidence.applies)


def test_a_law_that_most_words_escape_holds_sometimes():
    inherited = pairs_by(["p t k > b d ɡ / V _ V"], ETYMA[:450])
    pairs = [*inherited, *zip(ETYMA[450:], ETYMA[450:], strict=True)]
    assert texts(pairs) == ["sometimes p t k > b d ɡ / V _ V"]


def test_most_keeps_the_laws_that_matter_most():
    pairs = pairs_by(["∅ > d / n _ r", "a > ə", "p > f"], ETYMA[:500])
    assert sorted(texts(pairs, most=2)) == ["a > ə", "p > f"]


def test_unrelated_words_that_look_a_little_alike_by_luck_yield_no_laws():
    for seed in range(1000, 1040):
        assert texts(noisy(words(400, seed), random.Random(seed))["unrelated words"]) == []


def test_weaker_laws_add_nothing_to_a_complete_list(monkeypatch):
    monkeypatch.setattr(weaker, "_LONG_HISTORY", 1)
    pairs = pairs_by(["k > ʃ / _ a", "p > f"], ETYMA[:300])
    assert sorted(texts(pairs, most=20)) == ["k > ʃ / _ a", "p > f"]


def test_weaker_laws_take_up_a_change_that_few_words_show(monkeypatch):
    pairs = pairs_by(["p > f", "o > u / _ C[nasal]"], ETYMA[:80])
    usual = len(texts(pairs, most=20))
    monkeypatch.setattr(weaker, "_LONG_HISTORY", 1)
    assert (usual, len(texts(pairs, most=20))) == (1, 2)


def test_room_for_more_laws_is_not_filled_with_noise():
    for pairs in noisy(ETYMA[:300], random.Random(0)).values():
        assert texts(pairs, most=100) == []


def test_large_data_is_shared_among_processes_with_the_same_result(monkeypatch):
    data = table(100, Ava=cascade(3, seed=1), Bel=["k > ʃ / _ a"])
    alone = soundshift.laws(data)
    monkeypatch.setattr(batches, "WORDS_IN_A_BATCH", 50)
    monkeypatch.setattr(batches, "available_cores", lambda: 2)
    assert soundshift.laws(data).text == alone.text


def test_the_order_of_the_words_changes_nothing():
    pairs = pairs_by(cascade(8, seed=3), ETYMA[:200])
    assert texts(pairs) == texts(pairs[::-1])


def test_an_affix_that_the_data_marks_is_no_law():
    assert texts([(etymon, (*etymon, "+", "n", "a")) for etymon in ETYMA[:100]]) == []
    assert texts([(etymon, (*etymon, "n", "a")) for etymon in ETYMA[:100]]) == ["∅ > na / _ #"]


@pytest.mark.parametrize("seed", range(25))
def test_the_kernels_agree_with_the_written_laws_and_with_themselves(seed):
    rng = random.Random(seed)
    letters = [*"aaiitnr", "aː", "tː", "aɪ", *["⁵⁵"] * (seed % 2)]
    etyma = list({tuple(rng.choices(letters, k=rng.randint(1, 7))): 0 for _ in range(150)})
    sounds = Sounds([*etyma, tuple("b" * 30)])
    state = Cascade(
        [(etymon, rng.choice(etyma)) for etymon in etyma] + [(("b",) * 30,) * 2], sounds
    )

    def run(length):
        return tuple(sounds.codes[sound] for sound in rng.choices(letters, k=length))

    for _ in range(6):
        tests = []
        for place in sorted(rng.sample(range(len(sounds.prices)), rng.randint(1, 3))):
            allowed = np.flatnonzero(sounds.prices[place] < 100).tolist()
            tests.append(PlaceTest(place, (rng.choice(allowed),), rng.random() < 0.5))
        span = rng.choice([0, 1, 1, 1, 2])
        draft = Draft(((run(span), run(rng.randint(not span, 1 + bool(span)))),), tuple(tests))
        one_by_one = [state.trial(draft, at)[1].sum() for at in range(len(state) + 1)]
        assert state.gains_by_position(draft) == pytest.approx(one_by_one, abs=1e-6)
        state.insert(draft, rng.randint(0, len(state)))
    state.remove(rng.choice(state.slots()))
    laws = worded([(state.drafts[slot], False) for slot in state.slots()], sounds, etyma)
    in_kernels = [sounds.decode(row[1 : row[0] + 1]) for row in state.forms(-1)[:-1]]
    assert [reflex for _, reflex in pairs_by(laws, etyma)] == in_kernels


def test_languages_that_share_a_law_are_shown_together():
    voicing = "p t k > b d ɡ / V _ V"
    data = table(Ava=[voicing, "l > r"], Bel=[voicing], Cor=["t > d / V _ V"], Dun=["t > d / _ i"])
    assert soundshift.laws(data).shared.to_numpy().tolist() == [
        ["t > d / V _ V", 3, "Ava, Bel, Cor"],
        ["p k > b ɡ / V _ V", 2, "Ava, Bel"],
    ]


def test_found_laws_can_be_loaded_and_applied_again(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table(Ava=cascade(6, seed=1), Bel=["k > ʃ / _ a"], Cor=[]).to_csv("pairs.csv", index=False)
    assert main(["laws", "pairs.csv"]) == 0
    assert main(["laws", "pairs.csv", "--apply", "results/pairs/laws/laws.txt"]) == 0
    assert "Bel: 1 law; 100% of 300 words" in capsys.readouterr().out
    found, applied = (soundshift.load_laws(f"results/pairs/{n}") for n in ("laws", "applied"))
    for name in ("laws", "derived", "scores"):
        pd.testing.assert_frame_equal(getattr(found, name), getattr(applied, name))
    assert len(found.derived) == 900


def test_a_theory_is_derived_step_by_step_and_scored(tmp_path):
    rows = [("kane", "ʃan"), ("kara", "kara"), ("pane", "pan"), ("sol", "sol")]
    data = pd.DataFrame(rows, columns=["etymon", "reflex"]).assign(language="Ava")
    (theory := tmp_path / "mine.txt").write_text("k > ʃ / _ a\nlanguage: ava\ne > ∅ / _ #", "utf-8")
    found = soundshift.laws(data, apply=theory)
    assert found.derived["derivation"][0] == "kane > ʃane (1) > ʃan (2)"
    assert found.derived[["laws", "exception_to"]].to_numpy().tolist() == [
        *(["1 2", ""], ["1", "1"], ["2", ""], ["", ""])
    ]
    assert found.laws.loc[0, ["applies", "exceptions", "examples", "counterexamples"]].tolist() == [
        *(2, 1, "kane > ʃan", "kara > kara")
    ]
    assert found.scores.loc[0, ["exact", "exact_without_laws"]].tolist() == [0.75, 0.5]


def test_etyma_alone_go_through_every_language_of_the_file(tmp_path):
    data = pd.DataFrame({"DOCULECT": "Proto", "CONCEPT": "dog", "TOKENS": ["k a n e"], "COGID": 1})
    (theory := tmp_path / "mine.txt").write_text("language: A\nk > ʃ\nlanguage: B\nn > r", "utf-8")
    found = soundshift.laws(data, apply=theory)
    assert found.derived[["language", "derived"]].to_numpy().tolist() == [
        *(["A", "ʃ a n e"], ["B", "k a r e"])
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [("% nothing", "holds no laws"), ("language: Eno\np > f", "has laws for Eno, but .* Ava")],
)
def test_a_file_that_does_not_suit_the_data_is_refused(tmp_path, text, problem):
    (theory := tmp_path / "mine.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=problem):
        soundshift.laws(table(5, Ava=[]), apply=theory)


def test_polynesian_has_its_textbook_laws(shared_data):
    data, only = shared_data / "cldf" / "walworthpolynesian", "Polynesian,Hawaiian,Tongan,Niuean"
    found = soundshift.laws(data, ancestor="Polynesian", only=only, etyma="attested")
    hawaiian = found.laws.loc[found.laws["language"] == "Hawaiian", "law"].tolist()
    assert {"t > k", "ŋ > n"} < set(hawaiian)
    assert hawaiian.index("{h ʔ} > ∅") < hawaiian.index("{f s} > h")
    assert "Tongan, Niuean" in found.shared.loc[found.shared["law"] == "r > ∅", "languages"].item()
