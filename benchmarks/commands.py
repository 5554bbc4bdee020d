"""The wall time of every feature through the command, Make and Python, with everything compiled.

The folder given holds two CLDF data sets from Lexibank: walworthpolynesian and meloniromance.
"""

import argparse
import tempfile
import time
from pathlib import Path

import soundshift
from measuring import SOUNDSHIFT, measure
from soundshift import progress

CLONE = Path(__file__).parents[1]
INPUTS = {"small": ("walworthpolynesian", "Polynesian"), "large": ("meloniromance", "Latin")}
MODELS = ("diagonal", "bgp", "ggp", "shared", "full")


def features(data, ancestor, out):
    """Each one's name, its arguments and its options. Later ones read the first fit."""
    saved, read = out / "bgp", {"ancestor": ancestor}
    yield "check", [data], read
    for name in ("align", "prepare"):
        yield name, [data], read | {"out": out / name}
    for model in MODELS:
        yield "fit", [data], read | {"model": model, "out": out / model}
    for name in ("ppc", "report"):
        yield name, [saved], {}
    yield "predict", [saved, data], read | {"out": out / "predict"}
    yield "compare", [data], read | {"model": "bgp", "folds": 3, "out": out / "compare"}
    yield "cognates", [data], {"out": out / "cognates"}
    for name in ("laws", "reconstruct", "trees"):
        yield name, [data], read | {"out": out / name}


def flags(options):
    return [word for name, value in options.items() for word in (f"--{name}", str(value))]


def by_command(name, _, arguments, options):
    return measure(SOUNDSHIFT, name, *arguments, *flags(options))


def by_make(name, data, arguments, options):
    variables = {"DATA": data} | {option.upper(): value for option, value in options.items()}
    target = f"fit-{variables.pop('MODEL')}" if name == "fit" else name
    if arguments[0] != data:
        variables["FIT" if name == "predict" else "ARGS"] = arguments[0]
    return measure("make", "-C", CLONE, target, *(f"{k}={v}" for k, v in variables.items()))


def by_python(name, _, arguments, options):
    """In a running Python that has already imported the function."""
    function, began = getattr(soundshift, name), time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


ROUTES = {"command": by_command, "make": by_make, "python": by_python}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=INPUTS)
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=ROUTES)
    parser.add_argument("--skip", nargs="+", default=[], help="features or models")
    given = parser.parse_args()
    progress.console.quiet = True
    print(f"--help: {min(measure(SOUNDSHIFT, '--help').seconds for _ in range(3)):.2f} s")
    for size in given.inputs:
        folder, ancestor = INPUTS[size]
        data = given.folder.resolve() / folder / "cldf-metadata.json"
        for route in given.routes:
            with tempfile.TemporaryDirectory() as out:
                for name, arguments, options in features(data, ancestor, Path(out)):
                    label = [name, options["model"]] if name == "fit" else [name]
                    if set(label).isdisjoint(given.skip):
                        taken = ROUTES[route](name, data, arguments, options)
                        print(f"{size}, {route}, {' '.join(label)}: {described(taken)}", flush=True)


def described(taken):
    if isinstance(taken, float):
        return f"{taken:.1f} s"
    return f"{taken}, silent for at most {taken.silence:.1f} s"


if __name__ == "__main__":
    main()
