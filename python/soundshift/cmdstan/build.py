"""Compiles each Stan program once, into a cache keyed on all that shapes the executable."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection
from functools import cache
from itertools import chain
from pathlib import Path

from filelock import FileLock

from soundshift import progress
from soundshift.cmdstan.toolchain import Toolchain, find_toolchain
from soundshift.errors import RunError
from soundshift.locations import STAN_DIR, cache_dir
from soundshift.processes import available_cores, in_parallel

MOST_COMPILERS = 3  # each takes over 2 GB

_INCLUDE = re.compile(r"^ *#include +(\S+)", re.MULTILINE)
_MAIN_OBJECT = "src/cmdstan/main.o"
# --O1 keeps whole matrices, not single numbers, on the autodiff stack.
_MAKE_VARIABLES = ("STANCFLAGS=--O1", "O=2", "PRECOMPILED_HEADERS=false")
_NO_CHECKS = ("-DSTAN_NO_RANGE_CHECKS", "-DNDEBUG")
# With wide vector instructions, Eigen would align memory differently from CmdStan's ready-made
# main object, which takes two minutes to rebuild. Plain malloc and unaligned moves suit both.
_NATIVE = (
    "-march=native",
    "-DEIGEN_MALLOC_ALREADY_ALIGNED=1",
    "-Wa,-muse-unaligned-vector-move",
    "-fvect-cost-model=dynamic",
)
# Machine code is then made while linking, on every core.
_PARALLEL = ("-flto=auto",)


def source_text(source: Path) -> str:
    """A program with its includes written out. They are named relative to `stan/`."""
    text = source.read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda include: source_text(STAN_DIR / include[1]), text)


def compile_all(sources: Collection[Path]) -> None:
    find_toolchain()
    workers = min(available_cores(), MOST_COMPILERS)
    with progress.step("Compiling"):
        in_parallel(executable, sorted(sources), workers)


def executable(source: Path) -> Path:
    toolchain, text = find_toolchain(), source_text(source)
    program = cache_dir("programs") / f"{source.stem}-{_digest(_build_key(toolchain) + text)}"
    if not program.exists():
        with progress.step(f"Compiling {source.name}"), FileLock(f"{program}.lock"):
            if not program.exists():
                progress.say(f"Compiling {source.name} into {program.parent}. This happens once.")
                _compile(text, program, toolchain)
    return program


def _compile(text: str, program: Path, toolchain: Toolchain) -> None:
    # make cannot handle a space in a path, so it sees only a scratch folder and links in it.
    with tempfile.TemporaryDirectory(prefix="soundshift-") as scratch:
        build = Path(scratch)
        (build / "program.stan").write_text(text, encoding="utf-8")
        # An outer make (`make fit-ggp K=5`) must not pass its variables on to CmdStan's.
        environment = {k: v for k, v in os.environ.items() if k not in {"MAKEFLAGS", "MFLAGS"}}
        make, compiler = ["make"], environment.get("CXX", "g++")
        if toolchain.prefix:
            make, compiler = _pinned_make(toolchain.prefix, build)
        if (toolchain.cmdstan / _MAIN_OBJECT).exists():
            make.append(f"--old-file={_MAIN_OBJECT}")
        optional = [group for group in (_NATIVE, _PARALLEL) if _accepts(compiler, group, build)]
        flags = " ".join(chain(_NO_CHECKS, *optional))
        made = subprocess.run(
            [*make, *_MAKE_VARIABLES, f"CXXFLAGS_PROGRAM={flags}", str(build / "program")],
            cwd=toolchain.cmdstan,
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if made.returncode:
            raise RunError(f"Could not compile {program.name}:\n{made.stderr[-3000:]}")
        partial = program.with_suffix(".partial")
        shutil.move(build / "program", partial)
        partial.replace(program)


def _pinned_make(prefix: Path, build: Path) -> tuple[list[str], str]:
    """The make command and the compiler of the toolchain that we installed."""
    linked = build / "toolchain"
    linked.symlink_to(prefix)
    compiler = str(min(linked.glob("bin/*-*-*++")))
    # The link is gone when the program runs, so it finds its libraries relative to itself.
    origin = "@loader_path" if platform.system() == "Darwin" else "$$ORIGIN"
    libraries = f"{origin}/../{prefix.parent.name}/{prefix.name}/lib"
    return [
        f"{linked}/bin/make",
        f"CXX={compiler}",
        f"TBB_INC={linked}/include",
        f"TBB_LIB={linked}/lib",
        f"LDFLAGS_TBB=-L{linked}/lib -Wl,-rpath,'{libraries}'",
    ], compiler


def _accepts(compiler: str, flags: tuple[str, ...], build: Path) -> bool:
    """Whether an empty program compiles and links with these flags."""
    if not shutil.which(compiler):
        return False
    trial = [compiler, *flags, "-x", "c++", "-", "-o", str(build / "trial")]
    return not subprocess.run(trial, input=b"int main() {}", capture_output=True).returncode


@cache
def _build_key(toolchain: Toolchain) -> str:
    from llvmlite.binding import get_host_cpu_features

    local = toolchain.cmdstan / "make" / "local"
    settings = local.read_text(encoding="utf-8") if local.exists() else ""
    processor = get_host_cpu_features().flatten()
    return repr((toolchain, settings, _MAKE_VARIABLES, _NO_CHECKS, _NATIVE, _PARALLEL, processor))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
