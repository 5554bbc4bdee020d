"""Where the bundled files and the user's cache are."""

import os
from os import PathLike
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds stan/ and data/ inside the package; a checkout holds them at its top.
_ROOT = _PACKAGE if (_PACKAGE / "stan").is_dir() else _PACKAGE.parents[1]

File = str | PathLike[str]

STAN_DIR = _ROOT / "stan"
DATA_DIR = _ROOT / "data"


def cache_dir(purpose: str) -> Path:
    """The cache's folder for one purpose, such as downloads or compiled models."""
    root = os.environ.get("SOUNDSHIFT_CACHE") or platformdirs.user_cache_dir("soundshift")
    folder = Path(root).expanduser().resolve() / purpose
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def data_name(data: File) -> str:
    path = Path(os.path.abspath(data))  # noqa: PTH100 (a link keeps its own name)
    # CLDF data sets all have the same file and folder names, so the folder above names them.
    while path.suffix.lower() == ".json" or path.name == "cldf":
        path = path.parent
    return path.stem


def results_folder(data: File, leaf: str = "") -> Path:
    """Where results go by default."""
    return Path("results", data_name(data), leaf)
