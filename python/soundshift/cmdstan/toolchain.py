"""CmdStan and its compiler: the user's own, or a pinned one installed into the cache."""

import asyncio
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from soundshift import progress
from soundshift.errors import InputError, RunError
from soundshift.locations import cache_dir

PINNED_VERSION = "2.39.0"
OLDEST_VERSION = (2, 37)  # as cmdstanpy requires


@dataclass(frozen=True)
class Toolchain:
    cmdstan: Path
    version: str
    prefix: Path | None  # the environment that holds the compiler, if we installed it


def find_toolchain() -> Toolchain:
    if chosen := os.environ.get("CMDSTAN"):
        cmdstan = Path(chosen).expanduser().resolve()
        return Toolchain(cmdstan, _version_of(cmdstan), None)
    prefix = cache_dir("toolchain") / f"cmdstan-{PINNED_VERSION}"
    finished = prefix / "installed"
    if not finished.exists():
        with progress.step("Installing CmdStan"), FileLock(f"{prefix}.lock"):
            if not finished.exists():
                progress.say(f"Installing CmdStan {PINNED_VERSION} into {prefix}, once.")
                _install(prefix)
                finished.touch()
    return Toolchain(prefix / "bin" / "cmdstan", PINNED_VERSION, prefix)


def _version_of(cmdstan: Path) -> str:
    makefile = cmdstan / "makefile"
    text = makefile.read_text(encoding="utf-8") if makefile.is_file() else ""
    found = re.search(r"CMDSTAN_VERSION := ((\d+)\.(\d+)\S*)", text)
    if not found or (int(found[2]), int(found[3])) < OLDEST_VERSION:
        oldest = ".".join(map(str, OLDEST_VERSION))
        raise InputError(
            f"CMDSTAN is {cmdstan}, which holds no CmdStan {oldest} or later. "
            "Unset it to let soundshift install its own."
        )
    return found[1]


def _install(prefix: Path) -> None:
    import rattler

    async def solve_and_install() -> None:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"cmdstan=={PINNED_VERSION}"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, cache_dir=downloads, show_progress=False)

    downloads = prefix.with_name("downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors share no base class
        raise RunError(
            f"Could not install CmdStan from conda-forge: {error}\n"
            "Check the network, or set CMDSTAN to a CmdStan that is already installed."
        ) from error
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
    # GCC's settings name the prefix unquoted, so a space in it would break every link.
    for specs in prefix.glob("lib/gcc/*/*/specs"):
        specs.write_bytes(specs.read_bytes().replace(os.fsencode(f"-rpath {prefix}/lib"), b""))
