"""Our cutting and our features, against the 7,912 sounds that CLTS describes."""

import csv

import pytest

from soundshift.phonology.features import describe
from soundshift.phonology.segments import standard, tokenise

SAME = """consonant vowel rounded unrounded nasal fricative affricate approximant trill tap click
implosive lateral bilabial velar uvular glottal retroflex palatal dental alveolar long aspirated
breathy creaky ejective syllabic non-syllabic close close-mid open-mid open back"""
OURS = {name: name for name in SAME.split()} | {
    **{"stop": "plosive", "post-alveolar": "postalveolar", "labio-dental": "labiodental"},
    **{"pre-nasalized": "prenasalised", "pre-aspirated": "preaspirated"},
    **{"pre-glottalized": "preglottalised", "with-nasal-release": "nasal-release"},
    **{
        f"{name}ized": f"{name}ised"
        for name in ("labial", "palatal", "velar", "nasal", "pharyngeal")
    },
}


@pytest.fixture(scope="module")
def sounds(shared_data):
    with (shared_data / "clts-sounds.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row["grapheme"]: set(row["name"].split()) for row in rows}


def could_be_a_cluster(name):
    """Without a tie bar, `kp`, `pf` and `kx` are as often two sounds."""
    is_double = any("-and-" in word and "glottalized" not in word for word in name)
    return is_double or ("affricate" in name and "sibilant" not in name)


def test_each_sound_is_one_segment(sounds):
    assert [g for g in sounds if tokenise(f"{g} a", True) != (standard(g), "a")] == []
    assert [
        g for g, name in sounds.items() if len(tokenise(g)) > 1 and not could_be_a_cluster(name)
    ] == []


def test_the_properties_agree(sounds):
    claims = [(g, OURS[word]) for g, name in sounds.items() for word in name & OURS.keys()]
    missing = [(g, word) for g, word in claims if word not in describe(standard(g))]
    assert len(missing) < 0.005 * len(claims)


def test_no_manner_or_release_is_made_up(sounds):
    for theirs in ("aspirated", "pre-nasalized", "ejective", "click", "trill", "nasal"):
        ours = [g for g in sounds if OURS[theirs] in describe(standard(g))]
        wrong = [
            g
            for g in ours
            if not sounds[g] & {theirs, "nasal-click", "pre-glottalized-and-nasalized"}
        ]
        assert len(wrong) < 0.02 * len(ours), (theirs, wrong)
