import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soundshift.phonology.classes import class_scores, sound_class
from soundshift.phonology.features import Features, describe, features, foreign_symbols
from soundshift.phonology.notation import rule
from soundshift.phonology.segments import GAP, standard, tokenise

SOUNDS = ["p", "kʰ", "bʱ", "ɡ", "tʃ", "dʒ", "m", "r̩", "a", "ã", "iː", "ũː", "ə"]


@pytest.mark.parametrize(
    ("form", "segments"),
    [
        ("ga:", "ɡ aː"),
        ("g a : t", "ɡ aː t"),
        ("ta\u0303", "t ã"),
        ("a:\u0303", "ãː"),
        ("tʃa t͡ʃa ʧa", "tʃ a tʃ a tʃ a"),
        ("bʱaːi", "bʱ aː i"),
        ("*-ˈka.ta-", "k a t a"),
        ("mat.su mat-su ma.tsu", "m a t s u m a t s u m a ts u"),
        ("ma55-21 ma³⁵⁻²¹", "m a ⁵⁵⁻²¹ m a ³⁵⁻²¹"),
        ("m a 55-21", "m a ⁵⁵⁻²¹"),
        ("áʰto tʰro eⁿro aⁿ", "á ʰt o tʰ r o e ⁿr o aⁿ"),
        ("madːʒo madʒ:o", "m a dʒː o m a dʒː o"),
        ("aᵑǀe ɡǂo !i ŋ̊ǁʰa", "a ᵑǀ e ɡǂ o ǃ i ŋ̊ǁʰ a"),
        ("+ *k a+ _t ˈa -", "k a t a"),
        ("k a + + t a _", "k a + t a"),
        ("m á/a n h₂/ə", "m a n ə"),
        ("ma55ma²¹", "m a ⁵⁵ m a ²¹"),
        ("m a55", "m a ⁵⁵"),
        ("h₂ent", "h₂ e n t"),
        ("aⁿda", "a ⁿd a"),
        ("kʂ ai", "kʂ ai"),
        ("k͡pa", "kp a"),
    ],
)
def test_tokenise(form, segments):
    assert tokenise(form) == tuple(segments.split())


@given(st.lists(st.sampled_from(SOUNDS), min_size=1), st.sampled_from(["NFC", "NFD"]))
def test_spaces_and_composition_do_not_matter(sounds, composition):
    for separator in ("", " "):
        assert tokenise(unicodedata.normalize(composition, separator.join(sounds))) == (*sounds,)


@given(st.text(), st.sampled_from([None, True, False]))
def test_any_text_gives_standard_segments_that_can_be_described(text, segmented):
    for segment in tokenise(text, segmented):
        assert segment.split() == [segment] != [GAP]
        assert standard(segment) == segment
        assert class_scores([segment]).shape == (1, 1)
        assert bool(describe(segment)) or foreign_symbols(segment)


def test_grouped_sounds_and_words_in_a_segmented_form():
    assert tokenise("m a.t/d e.s t/Ø mano", True) == tuple("madesmano")


@pytest.mark.parametrize(("one", "other"), ["lr", ("i", "iː"), "eɛ", ("k", "kʼ"), ("⁵⁵", "²¹")])
def test_the_features_tell_apart_what_the_papers_nine_do_not(one, other):
    assert features(one)[:9] == features(other)[:9]
    assert features(one) != features(other)


@pytest.mark.parametrize(
    ("segment", "values"),
    [
        ("bʱ", "consonant labial plosive voiced aspirated"),
        ("ʈʰ", "consonant retroflex plosive voiceless aspirated"),
        ("kʂ", "consonant retroflex affricate voiceless unaspirated"),
        ("j", "consonant palatal approximant voiced unaspirated"),
        ("ç", "consonant palatal fricative voiceless unaspirated"),
        ("n̥", "consonant dental nasal voiceless unaspirated"),
        ("ũː", "vowel high back rounded nasal"),
        ("ɛ", "vowel mid front unrounded oral"),
        ("r̩", "vowel high back unrounded oral"),
        ("⁵⁵", "tone"),
    ],
)
def test_features(segment, values):
    assert [value for value in features(segment)[:9] if value] == values.split()


def test_the_boundary_has_no_features():
    assert features("#") == Features()


def test_sound_classes():
    assert "".join(map(sound_class, ["tʃ", "kʰ", "ⁿd", "ãː", "²¹", "☃"])) == "CKTA30"


def test_a_lone_modifier_is_not_ipa():
    assert (foreign_symbols("ʰ"), foreign_symbols("kʰ"), foreign_symbols("ṭ")) == (
        "ʰ",
        "",
        "\u0323",
    )


def test_rule():
    assert rule("a", "kʂ", "i", "kʰ") == "kʂ > kʰ / a _ i"
    assert rule("", "m", "#", "") == "m > ∅ / _ #"
