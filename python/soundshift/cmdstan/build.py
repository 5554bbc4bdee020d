"""Compiles each Stan program once, into a cache keyed on all that shapes the executable."""

import hashlib
import platform
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection
from functools import cache
from pathlib import Path

from cmdstanpy.utils.filesystem import windows_short_path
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
# stanc's C++ has the log density compiled 16 times: with and without constants, Jacobian and
# gradient, for two kinds of vector. Constants do no harm and our programs always want their
# Jacobian, so two will do. Where another stanc writes other text, all 16 are compiled.
_SHORTCUTS = (
    (
        "const {\n    return log_prob_impl<propto__, jacobian__>(params_r, params_i, pstream);",
        "const {\n    Eigen::Matrix<T_,-1,1> copy = stan::math::to_vector(params_r);\n"
        "    return log_prob<propto__, jacobian__>(copy, pstream);",
    ),
    ("log_prob_impl<propto__, jacobian__>(", "log_prob_impl<false, true>("),
)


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
    toolchain.expose_libraries()
    ending = ".exe" if platform.system() == "Windows" else ""
    name = f"{source.stem}-{_digest(_build_key(toolchain) + text)}{ending}"
    program = cache_dir("programs") / name
    if not program.exists():
        with progress.step(f"Compiling {source.name}"), FileLock(f"{program}.lock"):
            if not program.exists():
                progress.say(f"Compiling {source.name} into {program.parent}. This happens once.")
                _compile(text, program, toolchain)
    return program


def _compile(text: str, program: Path, toolchain: Toolchain) -> None:
    with tempfile.TemporaryDirectory(prefix="soundshift-") as scratch:
        # make cannot handle a space in a path, and a Windows user's name may put one there.
        build = Path(windows_short_path(scratch))
        (build / "program.stan").write_text(text, encoding="utf-8")
        command, environment = toolchain.make_command(build)

        def make(*words: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run(
                [*command, *words],
                cwd=toolchain.cmdstan,
                env=environment,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )

        # make runs the trials too, since only it knows the compiler that its settings choose.
        trial, flags = (build / "trial").as_posix(), [*_NO_CHECKS]
        Path(f"{trial}.cpp").write_text("int main() {}", encoding="utf-8")
        Path(f"{trial}.mk").write_text(
            f"trial: ; $(CXX) $(TRIED) {trial}.cpp -o {trial}\n", "utf-8"
        )
        for group in (_NATIVE, _PARALLEL):
            tried = make("-f", "makefile", "-f", f"{trial}.mk", f"TRIED={' '.join(group)}", "trial")
            flags += () if tried.returncode else group
        target = build / f"program{program.suffix}"
        ready = (
            [f"--old-file={_MAIN_OBJECT}"] if (toolchain.cmdstan / _MAIN_OBJECT).exists() else []
        )
        words = (*ready, *_MAKE_VARIABLES, f"CXXFLAGS_PROGRAM={' '.join(flags)}")
        made = make(*words, (translated := build / "program.hpp").as_posix())
        if not made.returncode:
            code = translated.read_text(encoding="utf-8")
            for usual, shorter in _SHORTCUTS:
                code = code.replace(usual, shorter)
            translated.write_text(code, encoding="utf-8")
            made = make(*words, target.as_posix())
        if made.returncode:
            raise RunError(f"Could not compile {program.name}:\n{made.stderr[-3000:]}")
        partial = program.with_suffix(".partial")
        shutil.move(target, partial)
        partial.replace(program)


@cache
def _build_key(toolchain: Toolchain) -> str:
    from llvmlite.binding import get_host_cpu_features

    local = toolchain.cmdstan / "make" / "local"
    settings = local.read_text(encoding="utf-8") if local.exists() else ""
    processor = get_host_cpu_features().flatten()
    flags = _MAKE_VARIABLES, _NO_CHECKS, _NATIVE, _PARALLEL, _SHORTCUTS
    return repr((toolchain, settings, flags, processor))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
