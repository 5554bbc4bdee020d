"""One declaration of each option serves Python, the command line and Make."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import soundshift
from soundshift.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAIRS = "language,etymon,reflex\n" + "Ava,pata,fata\nBel,pata,pata\n" * 3


def make(*words, folder=ROOT):
    command = ["make", "-s", "-o", "setup", "-C", str(folder), *words]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_a_function_and_a_make_target(name):
    assert getattr(soundshift, name).__module__ == f"soundshift.commands.{name}"
    target = "fit-ggp" if name == "fit" else name
    assert f"ran {name}" in make(target, "SOUNDSHIFT=echo ran")


def test_help_imports_no_numpy():
    code = (
        "import sys; from soundshift.cli import main; main(['fit', '--help']); print(*sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "--min-count" in printed
    assert "numpy" not in printed.split()


def test_make_hands_paths_and_options_to_the_command_as_text(tmp_path):
    data, out = tmp_path / 'it\'s $(HOME) `id` "x".csv', tmp_path / "$(shell id) out"
    data.write_text(PAIRS)
    command = f"SOUNDSHIFT={sys.executable} -m soundshift"
    make("prepare", f"DATA={data}", f"OUT={out}", "MIN_COUNT=3", "SEGMENTS=p, t", command)
    options = json.loads((out / "run.json").read_text())["options"]
    assert (options["min_count"], options["segments"]) == (3, "p t")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"seed": -1}, "--seed must be at least 0"), ({"backend": "x"}, "--backend must be one of")],
)
def test_python_and_the_command_line_refuse_alike(options, message, capsys):
    with pytest.raises(soundshift.InputError, match=message):
        soundshift.fit("example", **options)
    assert main(["fit", "example", *(f"--{name}={v}" for name, v in options.items())]) == 2
    assert message in capsys.readouterr().err


def test_a_misspelt_keyword_is_named():
    with pytest.raises(TypeError, match="min_cuont"):
        soundshift.prepare("example", min_cuont=3)


@pytest.mark.parametrize("source", ["words.csv", "alignments.csv"])
def test_no_command_replaces_its_own_input(tmp_path, source):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    soundshift.prepare(tmp_path / "pairs.csv", out=tmp_path / "out")
    (tmp_path / "link").symlink_to(tmp_path / "out")
    before = (tmp_path / "out" / source).read_bytes()
    for command in (soundshift.prepare, soundshift.fit):
        with pytest.raises(soundshift.InputError, match="input"):
            command(tmp_path / "link" / source, out=tmp_path / "out", segments="p")
    assert (tmp_path / "out" / source).read_bytes() == before
