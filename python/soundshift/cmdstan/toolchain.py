"""CmdStan and its compiler: the user's own, or a pinned one installed into the cache."""

import asyncio
import os
import platform
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from soundshift import progress
from soundshift.errors import InputError, RunError
from soundshift.locations import cache_dir

PINNED_VERSION = "2.39.0"
OLDEST_VERSION = (2, 37)  # as cmdstanpy requires
_WINDOWS_TOOLS = ("bin", "usr/bin", "ucrt64/bin")  # under Library, as conda would put on the PATH


@dataclass(frozen=True)
class Toolchain:
    cmdstan: Path
    version: str
    prefix: Path | None  # the environment that holds the compiler, if we installed it

    def make_command(self, build: Path) -> tuple[list[str], dict[str, str]]:
        """CmdStan's make, and its environment. `build` is a scratch folder without spaces."""
        # An outer make (`make fit-ggp K=5`) must not pass its variables on to CmdStan's.
        environment = {k: v for k, v in os.environ.items() if k not in {"MAKEFLAGS", "MFLAGS"}}
        if not self.prefix:
            return [shutil.which("mingw32-make") or "make"], environment
        if platform.system() == "Windows":
            # Links need privileges here, so the tools go by their bare names, and TBB is CmdStan's.
            folders = [self.prefix / "Library" / part for part in _WINDOWS_TOOLS]
            environment["PATH"] = os.pathsep.join([*map(str, folders), environment["PATH"]])
            make = min(path for folder in folders for path in folder.glob("make.exe"))
            compiler = max(path.stem for folder in folders for path in folder.glob("*g++.exe"))
            return [str(make), f"CXX={compiler}"], environment
        # make cannot handle a space in a path, so it sees the toolchain through a link.
        (linked := build / "toolchain").symlink_to(self.prefix)
        origin = "$$ORIGIN"
        if platform.system() == "Darwin":
            origin, environment["SDKROOT"] = (
                "@loader_path",
                environment.get("SDKROOT") or _mac_sdk(),
            )
        # The link is gone when the program runs, so it finds its libraries relative to itself.
        libraries = f"{origin}/../{self.prefix.parent.name}/{self.prefix.name}/lib"
        return [
            f"{linked}/bin/make",
            f"CXX={min(linked.glob('bin/*-*-*++'))}",
            f"TBB_INC={linked}/include",
            f"TBB_LIB={linked}/lib",
            f"LDFLAGS_TBB=-L{linked}/lib -Wl,-rpath,'{libraries}'",
        ], environment

    def expose_libraries(self) -> None:
        """Windows looks for a program's libraries, such as tbb.dll, along the PATH."""
        if platform.system() == "Windows":
            own = [self.cmdstan / "stan/lib/stan_math/lib/tbb"]
            own += [self.prefix / "Library" / "bin"] if self.prefix else []
            folders = [*map(str, own), *os.environ["PATH"].split(os.pathsep)]
            os.environ["PATH"] = os.pathsep.join(dict.fromkeys(folders))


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
    programs = prefix / "Library" / "bin" if platform.system() == "Windows" else prefix / "bin"
    return Toolchain(programs / "cmdstan", PINNED_VERSION, prefix)


def _mac_sdk() -> str:
    """conda-forge's compiler comes without Apple's headers."""
    found = subprocess.run(["xcrun", "--show-sdk-path"], capture_output=True, encoding="utf-8")
    if found.returncode:
        raise RunError("Compiling needs Apple's command line tools. Run: xcode-select --install")
    return found.stdout.strip()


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
