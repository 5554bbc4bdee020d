import pytest

from soundshift.errors import InputError
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import MAX_DEPTH, parse_tree, read_trees


def test_lengths_comments_and_support_values_are_ignored():
    tree = parse_tree("((A:0.1,B:2e-3)0.95:1,[&note]C)Top:0;")
    assert tree == Tree(("Top", "node1", "A", "B", "C"), (-1, 0, 1, 1, 0))


@pytest.mark.parametrize("name", ["Old Norse", "Ts'ixa", "a(b),c:d;", "Ɂaché", "1.10"])
def test_any_name_survives_writing_and_reading(name):
    tree = Tree(("root", name, "B"), (-1, 0, 0))
    assert parse_tree(tree.newick()) == tree


def test_a_file_may_have_a_byte_order_mark_several_trees_and_underscores_for_spaces(tmp_path):
    path = tmp_path / "trees.nwk"
    path.write_bytes("\ufeff(Old_Norse,\r\n B);\r\n(B,Old_Norse)\r\n".encode())
    leaves = [tree.leaves for tree in read_trees(path, ["Old Norse", "B"])]
    assert leaves == [("Old Norse", "B"), ("B", "Old Norse")]


def test_spare_names_avoid_the_names_of_languages():
    (tree,) = read_trees("((root,node1),C);", ["root", "node1", "C"])
    assert len(set(tree.names)) == 5
    assert tree.newick(keep=tree.leaves) == "((root,node1),C);"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no tree"),
        ("A;", "no tree"),
        ("((A,B),C;", "not valid Newick"),
        ("(A,B));", "not valid Newick"),
        ("(A,B),C;", "not valid Newick"),
        ("(A,B)\n(C,D);", "not valid Newick"),
        ("((A,B)(C,D));", "not valid Newick"),
        ("(A(B,C),D);", "not valid Newick"),
        ("(Old Norse,B);", "not valid Newick"),
        ("(A,,B);", "leaf without a name"),
        ("((A,B),A);", "names A more than once"),
        pytest.param("(" * 50_000 + "A" + ")" * 50_000, f"limit of {MAX_DEPTH}", id="deep"),
        pytest.param(f"({','.join(f'L{k}' for k in range(2000))});", "nodes, over", id="wide"),
    ],
)
def test_a_bad_tree_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_tree(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.nwk"):
        read_trees(tmp_path / "absent.nwk")
