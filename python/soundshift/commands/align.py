from __future__ import annotations

from typing import Unpack

from soundshift import alignment, inputs, storage
from soundshift.commands import stages
from soundshift.commands.declaring import command
from soundshift.commands.options import Aligning, Data, Out


@command
def align(data: Data, *, out: Out = None, **options: Unpack[Aligning]) -> storage.Table:
    """Align each etymon with its reflex.

    The result is the table of `alignments.csv`: in input order, with the data's own spelling.
    """
    folder = storage.reserve(out, "align", alignment.ALIGNMENT_FILES)
    words, method = stages.attested_pairs(data, options), options.get("alignments", "em")
    table = alignment.pair_table(words.pairs, alignment.align_pairs(words, method), words.spelling)
    dropped = inputs.dropped_table(words.dropped)
    inputs.announce_dropped(dropped)
    if folder:
        tables = {"alignments.csv": table, "dropped.csv": dropped}
        storage.save_tables(
            folder, "align", words.details(alignments=method), {**tables, **words.inferred}
        )
    return table
