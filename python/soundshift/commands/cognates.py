from __future__ import annotations

from typing import Unpack

from soundshift import comparative, inputs, storage
from soundshift.commands import stages
from soundshift.commands.declaring import command
from soundshift.commands.options import Data, Out, Reading


@command
def cognates(data: Data, *, out: Out = None, **options: Unpack[Reading]) -> comparative.Cognates:
    """Find cognate sets among the words for each concept, ignoring any that the data has."""
    folder = storage.reserve(out, "cognates", comparative.COGNATE_FILES)
    found = comparative.Cognates.of(
        comparative.judge(stages.words(data, options, family=True, whole=True))
    )
    inputs.announce_dropped(found.dropped)
    if folder:
        found.write(folder)
    return found
