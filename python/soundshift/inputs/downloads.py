"""The files of the 2019 paper's corpus: from a mirror, the cache or their pinned commit."""

import os
from pathlib import Path

from soundshift.errors import InputError, RunError
from soundshift.locations import cache_dir
from soundshift.progress import step
from soundshift.storage.drafts import file_hash

COMMIT = "cce95500252748901d5b42fd8144103bc856fbf7"
BASE_URL = f"https://raw.githubusercontent.com/chundrac/IA_dial/{COMMIT}/"
FORMS = "LChange2019/cdial_stripped.csv"
OFFSETS = "LChange2019/alignments.txt"
PLACES = "JHL/glottolog_IE.csv"
CHECKSUMS = {
    FORMS: "e6f16e96fa956152b69f1cfaa5f751aaf827c12256a564b7f8ea89519d6fff51",
    OFFSETS: "da9ac643cde717c132d639053ddfe9efb8d9b099962c9dff9be7341bf9f0f274",
    PLACES: "1cb1f3630b459f75c6595e9f72f2098182af2232a89d94602bc66e6c69b3d1cb",
}
_TIMEOUT_SECONDS = 15


def fetch(file: str) -> Path:
    """A verified local copy of one of the corpus's files."""
    if mirror := os.environ.get("SOUNDSHIFT_MIRROR"):
        return _mirrored(file, Path(mirror).expanduser())
    cached = cache_dir("cdial") / Path(file).name
    if not cached.is_file() or file_hash(cached) != CHECKSUMS[file]:
        _download(file, cached)
    return cached


def _mirrored(file: str, mirror: Path) -> Path:
    path = mirror / Path(file).name
    if not path.is_file():
        raise InputError(f"SOUNDSHIFT_MIRROR has no {path.name}. {_instructions(mirror)}")
    if file_hash(path) != CHECKSUMS[file]:
        raise InputError(f"{path} fails its checksum. {_instructions(mirror)}")
    return path


def _download(file: str, target: Path) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    try:
        with step(f"Downloading {target.name}"):
            downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
            pooch.retrieve(
                BASE_URL + file, CHECKSUMS[file], target.name, target.parent, downloader=downloader
            )
    except (OSError, ValueError) as error:
        cause = type(error).__name__ if isinstance(error, OSError) else "it fails its checksum"
        raise RunError(
            f"Could not download {target.name} ({cause}). {_instructions(target.parent)}\n"
            "Or set SOUNDSHIFT_MIRROR to a folder that holds them."
        ) from None


def _instructions(folder: Path) -> str:
    return f"Put these files, unchanged, in {folder}:" + "".join(
        f"\n  {BASE_URL}{file}" for file in CHECKSUMS
    )
