"""`loans.csv`, on invented words whose history is known. Nothing here needs a sampled model."""

import numpy as np
import pandas as pd
import pytest

from soundshift import dialects, inputs
from soundshift.dialects.interpretation.loans import rank_loans, with_components
from soundshift.dialects.simulation.corpus import simulate

LAWS = {"Ava": {"p": "f", "k": "h", "t": "s"}, "Bel": {"p": "b", "k": "ɡ", "t": "d"}}
LAWS |= {"Cor": LAWS["Bel"], "Dun": {"p": "w", "k": "x", "t": "r"}}
PLACES = pd.DataFrame({"language": list(LAWS), "latitude": 1.0, "longitude": [0, 40, 1, 9]})


def loans_in(pairs, places=None):
    prepared = dialects.Selection().apply(
        inputs.read_words(pairs, languages=places).with_etyma(None)
    )
    theta = np.eye(len(prepared.dataset.languages))
    loans = rank_loans(prepared.dataset, prepared.alignments)
    return with_components(loans, prepared.dataset, theta)


def etyma(count=150):
    random = np.random.default_rng(0)
    kinds = ("ptkmnl", "aiu") * 3
    return ["".join(random.choice(list(kind)) for kind in kinds) for _ in range(count)]


def table(rows):
    return pd.DataFrame(rows, columns=["language", "etymon", "reflex"])


def regular(words):
    return [
        (name, w, w.translate(str.maketrans(laws))) for name, laws in LAWS.items() for w in words
    ]


def test_each_kind_is_told_from_the_others():
    special = [
        ("Ava", "patiku", "badiɡu"),
        ("Ava", "pamina", "famila"),
        ("Ava", "kamuni", "hamunihamu"),
        ("Bel", "tunipa", "dunibasel"),
        ("Bel", "kanulima", "lima"),
    ]
    loans = loans_in(table(special + regular(etyma())), PLACES).set_index("word_id").sort_index()
    assert list(loans["kind"]) == ["loan", "irregular", *["morphology"] * 3]
    assert list(loans["morpheme"]) == ["", "", "reduplicated", "added", "lost"]
    assert list(loans["rule"][1:]) == [
        *("n > l / i _ a", "∅ > h a m u / _ #", "∅ > s e l / _ #", "k a n u > ∅ / # _")
    ]
    loan = loans.loc["1"]
    assert (loan["rank"], loan["source_language"], loan["source_component"]) == (1, "Cor", 3)
    source, _, outcome = loan["rule"].split()[:3]
    assert (outcome, loan["expected"]) == (LAWS["Cor"][source], LAWS["Ava"][source])
    assert loan["probability"] > 0.9 > 0.01 > loans["probability"][1:].max()


def test_a_loan_comes_with_its_lenders_own_word():
    rows = [("Ava", "patiku", "warixu"), ("Dun", "patiku", "warixu")]
    (loan,) = loans_in(table(rows + regular(etyma())), PLACES).itertuples()
    assert (loan.source_language, loan.source_form) == ("Dun", "w a r i x u")


def test_a_far_lender_needs_other_words_to_vouch_for_it():
    rows = regular(etyma(60))
    rows += [(f"Bel{k}", *forms) for k in range(40) for name, *forms in rows if name == "Bel"]
    places = table(rows)[["language"]].drop_duplicates().assign(latitude=1.0)
    places["longitude"] = np.where(places["language"] == "Dun", 90, np.arange(len(places)))
    lent = [("Ava", "pamima", "wamima"), ("Ava", "tikuta", "rixura"), ("Ava", "kutaki", "xuraxi")]
    alone, vouched = (
        loans_in(table(lent[:n] + rows), places).set_index("word_id").loc["1"] for n in (1, 3)
    )
    assert (alone["kind"], vouched["source_language"]) == ("irregular", "Dun")


def test_a_learned_word_comes_from_the_ancestor():
    (loan,) = loans_in(table([("Ava", "patiku", "patiku"), *regular(etyma())])).itertuples()
    assert (loan.kind, loan.source_language) == ("loan", "ancestor")


def test_vowel_harmony_and_a_languages_own_suffix_are_regular():
    def harmonised(word):
        return "".join(
            "e" if s == "a" and word[at + 2 : at + 3] == "i" else s for at, s in enumerate(word)
        )

    rows = regular(etyma(300))
    rows = [(name, e, harmonised(r) if name < "C" else r + "nok") for name, e, r in rows]
    assert loans_in(table(rows)).empty


def test_an_oddity_that_all_languages_share_is_the_etymons():
    shared = [(name, "patiku", "badiɡu") for name in LAWS]
    more = [(f"{name}2", *forms) for name, *forms in shared + regular(etyma())]
    assert "loan" not in set(loans_in(table(shared + regular(etyma()) + more))["kind"])


@pytest.mark.parametrize("seed", range(5))
def test_words_dealt_at_random_give_no_loans(seed):
    pairs = simulate(1200, 8, irregularity=0.2, seed=seed).pairs
    dealt = pairs.groupby("etymon")["language"].transform(np.random.default_rng(seed).permutation)
    assert "loan" not in set(loans_in(pairs.assign(language=dealt))["kind"])


def test_probabilities_are_near_the_shares_of_true_loans():
    truth = simulate(7200, borrowing=0.12, irregularity=0.1, seed=21)
    loans = loans_in(truth.pairs, truth.languages)
    loans = loans.merge(truth.true_words.astype({"word_id": str}), on="word_id")
    assert loans["score"].is_monotonic_decreasing
    bins = loans.groupby(pd.cut(loans["probability"], [0.02, 0.5, 0.85, 1]))
    assert list(bins["loan"].mean()) == pytest.approx(list(bins["probability"].mean()), abs=0.15)
