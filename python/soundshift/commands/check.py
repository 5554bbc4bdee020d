from __future__ import annotations

from typing import Unpack

from soundshift import dialects
from soundshift.commands import stages
from soundshift.commands.declaring import command
from soundshift.commands.options import Data, Preparing


@command
def check(data: Data, **options: Unpack[Preparing]) -> dialects.Checked:
    """Show what is read from the data, its sounds, and what would be dropped.

    Nothing is written. Cognate sets without an `ancestor` are read as `reconstruct` reads them.
    """
    words = stages.words(data, options)
    return dialects.screen(words, options.get("ancestor"), stages.selection(options))
