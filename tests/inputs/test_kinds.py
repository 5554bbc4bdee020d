"""Other files of the kinds in `faults/`."""

import json
import zipfile

import openpyxl
import pandas as pd
import pycldf
import pytest

import soundshift
import soundshift.cli
from reading import read_corpus
from soundshift import InputError
from soundshift.inputs import read_words
from soundshift.inputs.sheets import opening, sheet, text

ROWS = [
    ("hand", "manu", "mano", "man"),
    ("stone", "pilu", "pilo", "pil"),
    ("water", "kesu", "keso", "kes"),
    ("moon", "lomu", "lomo", "lom"),
    ("fish", "nuri", "nure", "nur"),
    ("village", "tabu", "tabo", "tab"),
]
NAMES = ("Proto", "Ava", "Bel")
WORDS = {(name, row[at]) for row in ROWS for at, name in enumerate(NAMES, start=1)}


def words(table):
    return {(word.language, "".join(word.segments)) for word in table.words}


def wide(header, line):
    return "\n".join([header, *(line.format(*row, n=n) for n, row in enumerate(ROWS, start=1))])


def long(header, line):
    cells = (
        (name, row[0], row[at], n)
        for n, row in enumerate(ROWS, 1)
        for at, name in enumerate(NAMES, 1)
    )
    return "\n".join([header, *(line.format(*each) for each in cells)])


def transposed(corner, extra="", cell=""):
    rows = [",".join([name + cell, *(row[at] for row in ROWS)]) for at, name in enumerate(NAMES, 1)]
    return "\n".join([",".join([corner + extra, *(row[0] for row in ROWS)]), *rows])


@pytest.mark.parametrize(
    "content",
    [
        wide("No.,English,Proto,Ava,Bel", "{n},{0},{1},{2},{3}"),
        wide("English,Proto,Ava,Bel", "{0},{1},{2},{3}"),
        wide("cogid,Bedeutung,Proto,Ava,Bel", "{n},{0},{1},{2},{3}"),
        wide("cogid,Proto,Ava,Bel,Wortart,Part of speech", "{n},{1},{2},{3},Nomen,n."),
        wide("cogid,Proto,Ava,Ava IPA,Bel,Source (Bel),Seite", "{n},{1},{0},{2},{3},Smith,1{n}"),
        wide("Meaning,Proto,Ava,Bel", "{0},{1} (1),{2} (1),{3} (1)"),
        wide("Meaning,Proto,Ava,Bel", "{0},{1},{2} 'a gloss',{3} (pl.)"),
        long("Dialect,Meaning,Orthography,Phonetic form,Cognate class", "{0},{1},{1},{2},{3}"),
        long("Language name,English gloss,Form (IPA),Form,Notes", "{0},{1},{2},{1},old"),
        long("Site,Item,Word", "{0},{1},{1} [{2}]"),
        transposed("Ort"),
        transposed("Site", ",Region,Lat,Lon", ",North,1.5,2"),
    ],
    ids=lambda content: content[:40],
)
def test_only_the_forms_are_read(saved, content):
    assert words(read_words(saved(content))) == WORDS


def test_a_sparse_or_cognate_column_with_the_name_of_a_glossing_language_is_a_language(saved):
    table = read_words(saved(wide("cogid,Proto,English,Bel", "{n},{1},{2},{3}")))
    assert list(table.languages) == ["Proto", "English", "Bel"]


def test_columns_can_be_named(saved, tmp_path):
    path = saved(long("Mundart,Sinn,Lautung,Sippe", "{0},{1},{2},{3}"))
    with pytest.raises(InputError, match="--column"):
        read_words(path)
    column = ["language=Mundart", "form=lautung", "cognate_set=Sippe"]
    soundshift.align(path, ancestor="Proto", column=column, out=tmp_path / "out")
    assert json.loads((tmp_path / "out/run.json").read_text())["columns"] == {
        "language": "Mundart",
        "cognate_set": "Sippe",
        "form": "Lautung",
    }
    for wrong, message in (("form=Laut", "no column named Laut"), ("colour=Sinn", "The roles are")):
        with pytest.raises(InputError, match=message):
            read_words(path, column=[wrong])


@pytest.mark.parametrize(
    "content",
    [
        long("", "{0},{2},{2}o"),
        wide("", "{n},{1},{2},{3}"),
        wide("", "{1},{2},{3}"),
        long("", "{0}\t{1}\t{2}\t{3}"),
    ],
)
def test_a_missing_header_is_named(saved, content):
    with pytest.raises(InputError, match="no header"):
        read_words(saved(content))


@pytest.mark.parametrize(
    ("cell", "form"),
    [
        ("mano (rare, old)", "mano"),
        ("mano{pl}", "mano"),
        ("[mano]", "mano"),
        ("/mano/", "mano"),
        ("(h)ano", "hano"),
        ("ma(n)o", "mano"),
        ("dial. mano", "mano"),
        ("mano “a hand, a paw”", "mano"),
        ("mano < Sp.", "mano"),
        ("Pano", "pano"),
        ("ma'no", "mano"),
        ("ma?o", "maʔo"),
        ("maʻo", "maʔo"),
        ("ø", "ø"),
        *((cell, None) for cell in ("N/A", "n.d.", "???", "—", "?mano", "mano (?)", "(unknown)")),
    ],
)
def test_cells(cell, form):
    frame = pd.DataFrame({"language": "A", "etymon": "manu", "reflex": ["pilo", cell]})
    assert ["".join(pair.reflex) for pair in read_corpus(frame).pairs[1:]] == [form] * bool(form)


def test_one_negative_id_for_all_loans_joins_no_other_concept(saved):
    table = read_words(
        saved(long("language,concept,form,cogid", "{0},{1},{2},{3}") + "\nCor,fish,peska,-1")
    )
    assert (table.words[-1].cognate_set, table.words[-1].loan) == ("", True)


@pytest.mark.parametrize("first", ["0", "A", "1.0"])
def test_sets_may_be_numbered_within_concepts_from_anything(saved, first):
    table = read_words(saved(long("language,concept,form,cogid", "{0},{1},{2}," + first)))
    assert [len(each.forms) for each in table.in_sets().sets] == [3] * len(ROWS)


def test_a_set_may_span_two_concepts(saved):
    rows = "A,hand,manu,1\nB,arm,mano,1\nA,arm,manu,1\nB,hand,mano,1\n"
    assert len(read_words(saved("language,concept,form,cogid\n" + rows)).in_sets().sets) == 1


def test_a_row_that_is_commented_out_is_listed(saved):
    table = read_words(saved("ID\tDOCULECT\tIPA\tCOGID\n1\tA\tpa\t1\n#2\tB\tpa\t1\n"))
    assert [row.reason for row in table.dropped] == ["the line is commented out"]


def test_profile_contexts_by_class_and_edge(saved):
    rules = "Grapheme,IPA,Left,Right,Class\nc,k,,,\nc,s,,F,\ne,e,,,F\ni,i,,,F\nh,NULL,#,,\na,ɑ,,,\n"
    frame = pd.DataFrame({"language": "A", "etymon": ["hacecãh"], "reflex": "ä"})
    (pair,) = read_corpus(frame, profile=saved(rules)).pairs
    assert (" ".join(pair.etymon), pair.reflex) == ("ɑ s e k ɑ̃ h", ("ä",))


@pytest.fixture
def atlas(tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "atlas")
    dataset.add_component("LanguageTable")
    dataset.add_component("ParameterTable", "Latin")
    return dataset.write(
        LanguageTable=[{"ID": str(at), "Name": NAMES[at - 1]} for at in (2, 3)],
        ParameterTable=[{"ID": row[0], "Latin": row[1]} for row in ROWS],
        FormTable=[
            {"ID": f"{row[0]}{at}", "Language_ID": str(at), "Parameter_ID": row[0], "Form": row[at]}
            for row in ROWS
            for at in (2, 3)
        ],
    )


def test_an_atlas_keeps_its_etyma_with_its_parameters(atlas):
    pairs = read_corpus(atlas, column={"etymon": "Latin"}).pairs
    assert [("".join(p.etymon), "".join(p.reflex), p.etymon_id) for p in pairs] == [
        (row[1], row[at], row[0]) for row in ROWS for at in (2, 3)
    ]


def test_messages_name_languages_that_have_numbers_for_ids(atlas, capsys):
    assert soundshift.cli.main(["check", str(atlas)]) == 0
    assert "Ava (6), Bel (6)" in capsys.readouterr().out
    with pytest.raises(InputError, match=r"no Cor\. They are Ava, Bel"):
        read_words(atlas, only="Ava, Cor")


def test_only_takes_ids_names_or_a_file_and_keeps_the_ancestor(atlas, saved):
    for only in ("2", "ava", ["Ava"], str(saved("Ava\r\n\r\n", "only.txt"))):
        table = read_words(atlas, only=only)
        assert (list(table.languages), len(table.words), len(table.dropped)) == (["2"], 6, 6)
    path = saved(wide("cogid,Proto,Ava,Bel", "{n},{1},{2},{3}"))
    assert list(read_corpus(path, only="Bel", ancestor="Proto").languages) == ["Bel"]


def test_only_picks_a_branch_out_of_more_languages_than_the_limit(saved):
    path = saved("language,etymon,reflex\n" + "".join(f"L{n},pa,fa\n" for n in range(2500)))
    assert len(read_words(path, only="L1,L2").words) == 2


def workbook(path, **cells):
    book = openpyxl.Workbook()
    for row in (["language", "etymon", "reflex"], ["Ava", "manu", "mano"]):
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)
    return path


def test_strict_ooxml(tmp_path):
    usual = zipfile.ZipFile(workbook(tmp_path / "usual.xlsx"))
    with zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as strict:
        for name in usual.namelist():
            part = usual.read(name)
            for kind in (b"spreadsheetml", b"officeDocument"):
                part = part.replace(
                    b"schemas.openxmlformats.org/%b/2006" % kind, b"purl.oclc.org/ooxml/" + kind
                )
            strict.writestr(name, part)
    assert words(read_words(tmp_path / "strict.xlsx")) == {("Ava", "mano")}


def test_a_stray_cell_far_away_is_refused_before_room_is_made_for_it(tmp_path):
    with pytest.raises(InputError, match="cells; the limit is 30,000,000"):
        read_words(workbook(tmp_path / "far.xlsx", XFD1000000="x"))


@pytest.mark.parametrize("short", [False, True])
def test_the_limit_on_cells_holds_for_every_kind_of_table(saved, monkeypatch, short):
    for module in (opening, sheet, text):
        monkeypatch.setattr(module, "MOST_CELLS", 100)
    path = saved("language,etymon,reflex,note\n" + f"A,pa,fa{'' if short else ','}\n" * 26)
    for data in (path, pd.read_csv(path)):
        with pytest.raises(InputError, match=r"100 cells|cells; the limit is 100"):
            read_words(data)
