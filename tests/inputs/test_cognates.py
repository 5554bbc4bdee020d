import pycldf
import pytest

from reading import read_corpus, read_family
from soundshift import InputError

WORDLIST = """\
# EDICTOR
@author: somebody
ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\tALIGNMENT
0\tProto\thand\t*p a t\t1\tp a t
1\tA\thand\tf a\t1\tf a -
#
2\tProto\thand\tb a t\t1\t
3\tB\thand\tp a t i\t1 2\t
4\tB\tfoot\tk u\t\t
5\tA\tfoot\tk o\t\t
6\tA\teye\tm i\t3\t
7\tB\teye\t?\t3\t
#@sampa=IPA
"""


def test_word_list_as_pairs(saved):
    corpus = read_corpus(saved(WORDLIST, "list.tsv"), ancestor="proto")
    assert [(p.word_id, "".join(p.etymon), "".join(p.reflex)) for p in corpus.pairs] == [
        ("1", "pat", "fa"),
        ("3", "pat", "pati"),
    ]
    assert corpus.pairs[0].supplied == (("p", "a", "t"), ("f", "a", "-"))
    assert {row.word_id: row.reason for row in corpus.dropped} == {
        "2": "its cognate set already has a proto-form",
        "3~2": "a form in several cognate sets is used only in the first",
        "4": "the form is in no cognate set",
        "5": "the form is in no cognate set",
        "6": "its cognate set has no form in Proto",
        "7": "the form is missing",
    }


def test_word_list_as_sets(saved):
    sets = read_family(saved(WORDLIST, "list.tsv")).sets
    assert [(each.id, list(each.forms), each.wanted) for each in sets] == [
        ("1", ["Proto", "A", "B"], ()),
        ("3", ["A"], ("B",)),
    ]


@pytest.mark.parametrize("ancestor", [None, "Latin"])
def test_the_ancestor_must_be_a_language(saved, ancestor):
    with pytest.raises(InputError, match="--ancestor, from: Proto, A, B"):
        read_corpus(saved(WORDLIST, "list.tsv"), ancestor=ancestor)


@pytest.mark.parametrize("placeholder", ["0", "NA"])
def test_a_placeholder_is_no_set(saved, placeholder):
    rows = "".join(f"A,{c}a,{placeholder}\n" for c in "ptk")
    family = read_family(saved(f"doculect,ipa,cogid\nA,mi,7\n{rows}"))
    assert ([each.id for each in family.sets], len(family.dropped)) == (["7"], 3)


def test_thousands_in_a_cognate_id_are_ambiguous(saved):
    with pytest.raises(InputError, match="line 2: the cognate ID 1,002"):
        read_family(saved('doculect,ipa,cogid\nA,mi,"1,002"\n'))


def test_sets_numbered_anew_for_each_concept(saved):
    rows = "".join(f"{name},{c},{c}a,1\n" for name in "AB" for c in "ptk")
    family = read_family(saved("doculect,concept,ipa,cogid\n" + rows))
    assert [each.id for each in family.sets] == ["p-1", "t-1", "k-1"]


@pytest.mark.parametrize("title", ["", "Cognates\n\n", "Cognates,,,,\n"])
@pytest.mark.parametrize("label", ["COGID", "", "Root"])
def test_wide_table(saved, title, label):
    text = f"{title}{label},Gloss,Proto,A,B\n1.1,hand,*pat,fa,?\n1.10,foot,*ku,,ko\n"
    sets = read_family(saved(text)).sets
    assert [(each.id, list(each.forms), each.wanted) for each in sets] == [
        ("1.1", ["Proto", "A"], ("B",)),
        ("1.10", ["Proto", "B"], ()),
    ]


def test_a_gloss_is_no_header_and_norwegian_no_number(saved):
    family = read_family(saved("Concept,no,sv\nhand,hɔn,hand\nlanguage,sproːk,sproːk\n"))
    assert ([each.id for each in family.sets], [*family.languages]) == (
        ["hand", "language"],
        ["no", "sv"],
    )


@pytest.mark.parametrize("in_a_table", [True, False])
def test_cldf(tmp_path, in_a_table):
    dataset = pycldf.Wordlist.in_dir(tmp_path)
    dataset.add_component("LanguageTable")
    forms = [
        {"ID": name, "Language_ID": name, "Parameter_ID": "hand", "Form": form, "Segments": [*form]}
        for name, form in [("p", "pat"), ("a", "fa"), ("b", "ba")]
    ]
    tables = {}
    if in_a_table:
        dataset.add_component("CognateTable")
        tables["CognateTable"] = [{"ID": n, "Form_ID": n, "Cognateset_ID": "0"} for n in "pab"]
    else:
        dataset.add_columns("FormTable", "Cognacy")
        forms = [{**form, "Cognacy": "0"} for form in forms]
    places = [
        {"ID": "p", "Name": "Proto"},
        {"ID": "a", "Latitude": 1.5, "Longitude": 2},
        {"ID": "b"},
    ]
    metadata = dataset.write(FormTable=forms, LanguageTable=places, **tables)
    corpus = read_corpus(metadata, ancestor="Proto")
    assert [(p.language, "".join(p.etymon + p.reflex)) for p in corpus.pairs] == [
        ("a", "patfa"),
        ("b", "patba"),
    ]
    assert [place[2:4] for place in corpus.languages.values()] == [(1.5, 2), (None, None)]


@pytest.mark.filterwarnings("ignore:Invalid property")
@pytest.mark.parametrize("content", ["{", "[]", '{"a": 1}'])
def test_json_that_is_not_cldf(saved, content):
    with pytest.raises(InputError, match=r"is not (a )?CLDF"):
        read_family(saved(content, "metadata.json"))
