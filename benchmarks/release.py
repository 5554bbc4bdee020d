"""The default fit's time beside that of another release, in one run.

`first` fits the example with nothing compiled. The toolchain is already installed for both.
"""

import argparse
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from measuring import SOUNDSHIFT, measure
from soundshift.locations import cache_dir

CASES = ("first", "corpus", "polynesian")


def first_fit(command, out):
    toolchain = cache_dir("toolchain")
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, SOUNDSHIFT_CACHE=cache):
        Path(cache, "toolchain").symlink_to(toolchain)
        return measure(command, "fit", "example", "--out", out)


def real_fit(case, command, out, folder, seed):
    data = ["cdial", "--alignments", "supplied"]
    if case == "polynesian":
        data = [folder / "cldf/walworthpolynesian/cldf-metadata.json", "--ancestor", "Polynesian"]
        # 0.2.0 fits only these words, and lacks the option.
        data += ["--etyma", "attested"] if command == SOUNDSHIFT else []
    return measure(command, "fit", *data, "--holdout", 0.1, "--seed", seed, "--out", out)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="its `soundshift` command")
    parser.add_argument("folder", type=Path, help="of public data")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--seeds", type=int, default=3, help="for ours, whose time varies by seed")
    given = parser.parse_args()
    for command in (given.other, SOUNDSHIFT):
        measure(command, "compile", "ggp")
    for case in given.cases:
        seeds = range(1, 2 if case == "first" else given.seeds + 1)
        for command, seed in [(given.other, 1), *((SOUNDSHIFT, seed) for seed in seeds)]:
            with tempfile.TemporaryDirectory() as out:
                if case == "first":
                    taken = first_fit(command, out)
                else:
                    taken = real_fit(case, command, out, given.folder, seed)
            print(
                f"{case}, {'ours' if command == SOUNDSHIFT else 'other'}, seed {seed}: {taken}",
                flush=True,
            )


if __name__ == "__main__":
    main()
