from __future__ import annotations

from typing import Unpack

from soundshift import dialects, storage
from soundshift.commands import stages
from soundshift.commands.declaring import command
from soundshift.commands.options import Data, Out, Preparing


@command
def prepare(data: Data, *, out: Out = None, **options: Unpack[Preparing]) -> dialects.Prepared:
    """Align the data, then extract its sound changes.

    Languages need `min_forms` rows, and changes `min_count` occurrences and a source among
    `segments`. Each defaults to the paper's value for `cdial`, and otherwise suits the data.
    """
    folder = storage.reserve(out, "prepare", dialects.PREPARED_FILES)
    prepared = stages.changes(data, options)
    if folder:
        with (
            stages.saved_with(prepared.corpus, folder, "prepare"),
            storage.replacing(folder, "prepare", prepared.details) as draft,
        ):
            prepared.write(draft)
    return prepared
