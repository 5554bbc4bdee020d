from __future__ import annotations

from pathlib import Path
from typing import Annotated, Unpack

from soundshift import comparative, inputs, storage
from soundshift.commands import stages
from soundshift.commands.declaring import Option, command
from soundshift.commands.options import Completing, Data, Out
from soundshift.errors import InputError
from soundshift.locations import File

type Most = Annotated[
    int | None,
    Option("N", "At most so many laws a language. [default: the data decide]", int, least=1),
]
type Apply = Annotated[
    File | None,
    Option("FILE", "Run and score the laws in this file, and find none.", is_input=True),
]


@command
def laws(
    data: Data,
    *,
    out: Out = None,
    most: Most = None,
    apply: Apply = None,
    **options: Unpack[Completing],
) -> comparative.Laws:
    """Find each language's sound laws in order, or derive its words by laws of your own."""
    if apply is not None and most is not None:
        raise InputError("--most limits the laws that are found, so it cannot go with --apply.")
    folder = storage.reserve(out, "laws", comparative.LAW_FILES)
    words = stages.pairs(data, options) if apply is None else _words_to_derive(data, options)
    with stages.saved_with(words, folder, "laws"):
        if apply is None:
            found = comparative.found_laws(words, most)
        else:
            found = comparative.applied_laws(words, Path(apply))
        inputs.announce_dropped(found.dropped)
        if folder:
            found.write(folder)
    return found


def _words_to_derive(data: Data, options: Completing) -> inputs.WordTable:
    """Etyma need no reflexes here, so a list of one language is a list of etyma."""
    table = stages.words(data, options, to_derive=True)
    return table if table.has_etyma or len(table.languages) == 1 else stages.paired(table, options)
