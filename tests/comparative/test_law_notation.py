import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import planted_laws
from soundshift.comparative.laws.deriving import derive
from soundshift.comparative.laws.law import Change, Condition, Environment, Law, Term, sounds_in
from soundshift.comparative.laws.lawfile import law_lines, parse_laws, read_laws
from soundshift.comparative.laws.parsing import parse_law
from soundshift.comparative.laws.writing import Writer
from soundshift.errors import InputError
from soundshift.phonology.natural import NaturalClass, natural_classes


def run(laws, word):
    found, _ = derive(parse_laws(laws).common, [(tuple(word.split()), ())])
    return " ".join(found[0].derived)


@pytest.mark.parametrize(
    ("laws", "word", "derived"),
    [
        ("p t k > b d ɡ / V _ V", "p a t a k a k t a", "p a d a ɡ a k t a"),
        ("{p, t, k} -> {b, d, g} / V__V", "a k a", "a ɡ a"),
        ("C[voiceless stop] > [+voice] / V _ V", "a p a kʷ a s a", "a b a ɡʷ a s a"),
        ("Vː > [short]", "aː t ẽː", "a t ẽ"),
        ("V > [nasal] / _ N\nN > 0 / Ṽ _ {C #}", "a n t o m", "ã t õ"),
        ("kt > tʃ", "n o k t e", "n o tʃ e"),
        ("{k ɡ}l > ʎ", "k l a ɡ l a p l a", "ʎ a ʎ a p l a"),
        ("t.s > s", "a t s a ts a", "a s a ts a"),
        ("sounds: aɪ\naɪ > e", "aɪ t a ɪ", "e t a ɪ"),
        ("aɪ > e", "t a ɪ", "t e"),
        ("∅ > e / # _ s C", "s t a s t a", "e s t a s t a"),
        ("∅ > ʔ", "a b", "ʔ a ʔ b ʔ"),
        ("a > e / _ C₀ i", "a t a ⁵⁵ s t i", "a t e ⁵⁵ s t i"),
        ("a > e / _ C* i or u C0 _", "u k a t a t i", "u k e t e t i"),
        ("e > i / _ (C) #", "t e s e n", "t e s i n"),
        ("t > d / _ V unless s _ or # _", "t a s t a n t a", "t a s t a n d a"),
        ("a > o / in the penult and in a closed syllable", "a n t a n t a", "a n t o n t a"),
        ("a > b / a _", "a a a", "a b b"),
        ("a b > b a", "a b", "b a"),
        ("*k > ʃ / _ *a  % palatalisation", "k a k o", "ʃ a k o"),
        ('"C" > k / _ C', "C t C a", "k t C a"),
        ("or > ur / _ #", "a m o r", "a m u r"),
        ("sometimes k > ʃ", "k a", "k a"),
        ("V > ə / under stress by weight", "a m iː k u s", "a m ə k u s"),
        ("V > ə / under stress by weight", "t e n e b r a", "t ə n e b r a"),
        ("V > ə / under stress by weight", "a r e n t e m", "a r ə n t e m"),
    ],
)
def test_laws_do_what_the_manual_says(laws, word, derived):
    assert run(laws, word) == derived


@pytest.mark.parametrize(
    ("law", "column", "problem"),
    [
        ("k ʃ / _ a", 5, "expected >"),
        ("k >", 4, "an outcome"),
        ("> k", 1, "a source"),
        ("k > ʃ / a", 10, "expected _"),
        ("k > ʃ / _ a _", 13, "found _"),
        ("p t k > b d", 9, "3 sources cannot have 2"),
        ("k > ʃ / _ V[frnt]", 13, "did you mean front"),
        ("k > ʃ / _ V[front", 12, "never closed"),
        ("k > ʃ / _ {a e", 15, "the line ends"),
        ("k > ʃ / a # _", 11, "edge"),
        ("∅ > ∅", 5, "∅ as a source"),
        ("∅ > V", 5, "needs a source"),
        ("k > ʃ / _" + " C₀" * 5, 23, "at most 4"),
        ("{a b c d}" * 9 + " > a", 1, "at most 200"),
        ("language:", 10, "name of a language"),
    ],
)
def test_a_malformed_law_gets_its_line_and_column(law, column, problem):
    with pytest.raises(InputError, match=f"line 3, column {column}: .*{problem}"):
        parse_laws(f"% mine\r\np > f\n{law}\n")


def test_a_file_in_another_encoding_is_read_or_located(tmp_path):
    (path := tmp_path / "laws.txt").write_text("k > ʃ", encoding="utf-16")
    assert read_laws(path).common == [parse_law("k > ʃ")]
    path.write_text("p > f\nd > ð", encoding="latin-1")
    with pytest.raises(InputError, match="line 2, column 5: this is not UTF-8"):
        read_laws(path)


def test_laws_that_blow_a_word_up_are_refused():
    with pytest.raises(InputError, match="more than 500 sounds"):
        run("∅ > a\n" * 60, "k a")


PIECES = [
    *'ptkaiCVXTN>/_#∅0₀*{}()[],.%"\\-ːʰ\u0303\n    ',
    *(" > ", " / ", " and ", " or ", " unless ", "V[front]", "[voiced]", "sometimes ", "tʃ", "⁵⁵"),
    *("in the penult", "under stress by weight", "language:", "sounds:"),
]


@st.composite
def damaged_laws(draw):
    law = draw(st.sampled_from(planted_laws.TEXTBOOK))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(law)))
        law = law[:at] + draw(st.sampled_from(["", *PIECES])) + law[at + draw(st.integers(0, 2)) :]
    return law


@settings(max_examples=1500)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join) | damaged_laws())
def test_any_text_is_refused_with_its_place_or_runs_and_reads_back(text):
    try:
        laws = parse_laws(text).common
    except InputError as error:
        assert str(error).startswith("laws, line ")
        return
    derive(laws, [(("k", "a", "n", "t", "i"), ("ʃ", "a"))])
    for law in laws:
        assert parse_law(Writer().law(law)) == law


SOUNDS = st.sampled_from(
    [*"atsɪorkʂCNV?%0_>", "ts", "aɪ", "kʂ", "aː", "ⁿd", "ʰ", "⁵", "⁵⁵", "or", "ãː"]
)
RUNS = st.lists(SOUNDS.filter("0".__ne__), min_size=1, max_size=3).map(tuple)


@settings(max_examples=300)
@given(RUNS, RUNS, RUNS, st.text(min_size=1))
def test_a_written_file_reads_back_whatever_the_sounds_and_names(source, outcome, right, language):
    condition = Condition((Environment((), tuple(Term((sound,)) for sound in right)),))
    law = Law((Change(source, outcome),), (condition,))
    sounds = sounds_in(law)
    lines = law_lines([language], sounds, {language: [(Writer(sounds).law(law), [language])]})
    assert parse_laws("\n".join(lines)).by_language == {language: [law]}


def test_each_natural_class_has_just_the_members_listed_for_it():
    sounds = [*"ptkbdɡmnŋsʃlrjwieaou", "tʃ", "kʷ", "tː", "aː", "ã", "aɪ", "n̩", "⁵⁵", "²¹"]
    classes = natural_classes(sounds)
    assert all(members == set(filter(name.has, sounds)) for members, name in classes.items())
    assert classes[frozenset("bdɡ")] == NaturalClass("C", ("voiced", "stop"))
    assert str(classes[frozenset("lr")]) == "C[liquid]"
