"""Other systems and tight limits, as far as this one can stand in for them."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from soundshift.cmdstan import build, toolchain

COMMAND = [sys.executable, "-m", "soundshift"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def test_ipa_survives_a_redirection_under_a_western_code_page():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    done = subprocess.run([*COMMAND, "check", "example"], env=environment, capture_output=True)
    assert done.returncode == 0
    assert "ʃ" in done.stdout.decode("utf-8")


@posix_only
def test_a_file_size_limit_is_named(tmp_path):
    limited = ["sh", "-c", 'ulimit -f 16 && exec "$@"', "sh", *COMMAND]
    done = subprocess.run(
        [*limited, "align", "example", "--out", tmp_path], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "file-size limit" in done.stderr
    assert not list(tmp_path.glob("*.csv"))


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


# It builds by writing down its compiler and flags.
MAKEFILE = """CMDSTAN_VERSION := 2.39.0
-include make/local
%program.hpp: ; touch $@
%program %program.exe: ; echo $(CXX) $(CXXFLAGS_PROGRAM) > $@
"""


@posix_only
def test_flags_are_tried_on_the_compiler_that_builds(tmp_path, monkeypatch):
    script(tmp_path / "fussy", 'case "$*" in *march*) exit 1;; esac')
    (tmp_path / "make").mkdir()
    (tmp_path / "make/local").write_text(f"CXX = {tmp_path}/fussy")
    (tmp_path / "makefile").write_text(MAKEFILE)
    (tmp_path / "model.stan").touch()
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    monkeypatch.setenv("SOUNDSHIFT_CACHE", str(tmp_path))
    flags = build.executable(tmp_path / "model.stan").read_text()
    assert "-flto" in flags
    assert "-march" not in flags


@posix_only
def test_a_toolchain_laid_out_as_on_windows(tmp_path, monkeypatch):
    def install(prefix):
        script(prefix / "Library/usr/bin/make.exe", 'exec make "$@"')
        script(prefix / "Library/bin/x86_64-w64-mingw32-g++.exe", "")
        (prefix / "Library/bin/cmdstan").mkdir()
        (prefix / "Library/bin/cmdstan/makefile").write_text(MAKEFILE)

    monkeypatch.setattr(platform, "system", lambda: "Windows")
    monkeypatch.setattr(build, "windows_short_path", str)
    monkeypatch.setattr(toolchain, "_install", install)
    monkeypatch.delattr(Path, "symlink_to")
    monkeypatch.delenv("CMDSTAN", raising=False)
    monkeypatch.setenv("SOUNDSHIFT_CACHE", str(tmp_path / "A User"))
    monkeypatch.setenv("PATH", os.environ["PATH"])
    (tmp_path / "model.stan").touch()
    program = build.executable(tmp_path / "model.stan")
    assert program.suffix == ".exe"
    assert program.read_text().startswith("x86_64-w64-mingw32-g++ ")
    assert os.environ["PATH"].split(os.pathsep)[0].endswith("stan_math/lib/tbb")


def test_make_finds_the_command_in_a_windows_environment():
    words = ["make", "-n", "-o", "setup", "-C", Path(__file__).parents[1], "check"]
    printed = subprocess.check_output(words, env=os.environ | {"OS": "Windows_NT"}, text=True)
    assert ".venv/Scripts/soundshift check" in printed
