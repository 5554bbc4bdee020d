import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soundshift.storage.tables import read_table, write_table


def as_pandas_reads(cells, path):
    write_table(pd.DataFrame({"cell": cells, "number": -1.5}), path)
    return pd.read_csv(path, dtype={"cell": str}, keep_default_na=False)


@pytest.mark.parametrize(
    "formula", ["=SUM(A1)", "+A1", "@cmd", "-A1", "- SUM(A1)", " =1+1", "\t=1", "-2+3", "- a|b!c"]
)
def test_a_formula_stays_text(formula, tmp_path):
    assert as_pandas_reads([formula], tmp_path / "t.csv")["cell"][0] == f"'{formula}"


def test_gaps_numbers_and_ordinary_words_are_untouched(tmp_path):
    cells = ["- a b", "-", "- - k a + t a", "a - b", "-1", "-0.5", "nan", "NA", "1.10", "'a", "∅"]
    table = as_pandas_reads(cells, tmp_path / "t.csv")
    assert table["cell"].tolist() == cells
    assert (table["number"] == -1.5).all()


@given(st.lists(st.text("'=-+@ aA1(.,\"\n\r\tʂ", max_size=6), min_size=1, max_size=5))
def test_any_text_comes_back_as_it_was(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_table(pd.DataFrame({"cell": cells, "row": range(len(cells))}), path)
    assert read_table(path, ["row"])["cell"].tolist() == [c.replace("\r", "\n") for c in cells]
