"""The wall time of every command on a small and a large input, with everything compiled.

The folder given holds the public data: cldf/ and reconstruction/.
"""

import sys
import tempfile
from pathlib import Path

from measuring import SOUNDSHIFT, measure


def commands(public, out):
    romance = public / "reconstruction/romance/split-3.tsv"
    dialects = public / "cldf/saenkoromance/cldf-metadata.json"
    yield "--help", ["--help"]
    for data in ("example", "cdial"):
        yield f"check {data}", ["check", data]
        for name in ("align", "prepare"):
            yield f"{name} {data}", [name, data, "--out", out / data]
        yield f"fit {data} bgp", ["fit", data, "--model", "bgp", "--out", out / data]
        for name in ("ppc", "report"):
            yield f"{name} {data}", [name, out / data]
        yield f"predict {data}", ["predict", out / data, data, "--out", out / f"{data}-predicted"]
    for model in ("diagonal", "ggp", "shared"):
        yield f"fit example {model}", ["fit", "example", "--model", model, "--out", out / model]
    yield (
        "fit example bgp nuts",
        ["fit", "example", "--model", "bgp", "--backend", "nuts", "--out", out / "nuts"],
    )
    yield "compare example", ["compare", "example", "--out", out / "compare"]
    for name, large in (("reconstruct", [romance, "--target", "Latin"]), ("trees", [dialects])):
        yield f"{name} example", [name, "example", "--out", out / name]
        yield f"{name} large", [name, *large, "--out", out / name]


def main():
    with tempfile.TemporaryDirectory() as out:
        for label, arguments in commands(Path(sys.argv[1]), Path(out)):
            print(f"{label}: {measure(SOUNDSHIFT, *arguments)}", flush=True)


if __name__ == "__main__":
    main()
