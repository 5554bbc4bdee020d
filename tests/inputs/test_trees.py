import pytest

from soundshift.errors import InputError
from soundshift.inputs.records import Language
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import MAX_DEPTH, parse_tree, pruned, read_trees


def spoken(*names):
    return {name: Language(name, name) for name in names}


def test_lengths_comments_and_support_values_are_ignored():
    tree = parse_tree("((A:0.1,B:2e-3)0.95:1,[&note]C)Top:0;")
    assert tree == Tree(("Top", "node1", "A", "B", "C"), (-1, 0, 1, 1, 0))


@pytest.mark.parametrize(
    "name", ["Old Norse", "Ts'ixa", "a(b),c:d;", "Ɂaché", "1.10", "a\\ b", "a b\\"]
)
def test_any_name_survives_writing_and_reading(name):
    tree = Tree(("root", name, "B"), (-1, 0, 0))
    assert parse_tree(tree.newick()) == tree


def test_a_file_may_have_a_byte_order_mark_several_trees_and_underscores_for_spaces(tmp_path):
    path = tmp_path / "trees.nwk"
    path.write_bytes("\ufeff(Old_Norse,\r\n B);\r\n(B,Old_Norse)\r\n".encode())
    leaves = [tree.leaves for tree in read_trees(path, spoken("Old Norse", "B"))]
    assert leaves == [("Old Norse", "B"), ("B", "Old Norse")]


def test_spare_names_avoid_the_names_of_languages():
    (tree,) = read_trees("((root,node1),C);", spoken("root", "node1", "C"))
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
        pytest.param(f"({','.join(f'L{k}' for k in range(40_000))});", "nodes; the", id="wide"),
    ],
)
def test_a_bad_tree_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_tree(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.nwk"):
        read_trees(tmp_path / "absent.nwk")


@pytest.mark.parametrize(
    "text",
    [
        "#NEXUS\nBEGIN TREES;\nTRANSLATE 1 Ava, 2 Bel, 3 Cor, 4 Dun;\n"
        "TREE t = [&R] ((1,2),(3,4));\nEND;",
        "#nexus\nbegin taxa; dimensions ntax=4; taxlabels Ava Bel Cor Dun; end;\n"
        "begin trees; tree t = ((Ava[&h=1]:1,Bel:1)[&p=0.9]:2,(Cor,'Dun')); end;",
        "(('Ava [avaa1234]':1,'Bel [bell1234][bel]-l-':1):1,(cor,'Other name [dunn1234]'));",
        "((Ava,Bel)95%,(Cor,Dun)1e-02);",
        "((Ava,Bel)0.9/87,(Cor,Dun)100);",
        "(((Ava,Eno),Bel),((Cor,Dun),(Fal,Gor)));",
        "((((Ava,Eno),Bel),(Cor,Dun)),(Fal,Gor));",
        "((('Upper [uppe1234]','Lower [lowe1234]')'Ava [avaa1234]-l-',Bel),(Cor,Dun));",
    ],
)
def test_trees_as_other_programs_write_them(saved, text):
    languages = spoken("Ava", "Bel", "Cor") | {"Dun": Language("Dun", "Dun", glottocode="dunn1234")}
    (tree,) = read_trees(saved(text, "tree.txt"), languages)
    assert pruned(tree, languages).newick(keep=languages) == "((Ava,Bel),(Cor,Dun));"


def test_support_is_not_taken_for_a_numbered_site():
    sites = spoken("1", "2", "3", "100")
    assert read_trees("((1,2)100,(3,100)87);", sites)[0].newick(sites) == "((1,2),(3,100));"
    assert read_trees("((1,2),3)100;", sites)[0].root == "100"


def test_a_family_may_have_the_name_of_its_language():
    (tree,) = read_trees("(('Ava [avaa1234]',Bel)'Ava [avai1234]',Cor);", spoken("Ava", "Bel"))
    assert tree.leaves == ("Ava", "Bel", "Cor")


def test_a_misspelt_leaf_is_not_pruned_in_silence():
    with pytest.raises(InputError, match="Portugese, and the data Portuguese"):
        pruned(parse_tree("((Portugese,Spanish),French);"), ["Portuguese", "Spanish", "French"])
