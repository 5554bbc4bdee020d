"""Tables with a row for each etymon and its reflex in one language."""

from soundshift.inputs import columns
from soundshift.inputs.forms import LATER_VARIANT, FormReader, aligned_row
from soundshift.inputs.languages import read_places
from soundshift.inputs.records import Dropped, Word
from soundshift.inputs.sheets import Sheet
from soundshift.inputs.words import WordTable
from soundshift.phonology.segments import GAP


def read_pairs(name: str, sheet: Sheet, reader: FormReader) -> WordTable:
    sheet.require(columns.LANGUAGE, columns.ETYMON, columns.REFLEX)
    rows = zip(
        sheet.identifiers(columns.ID),
        sheet.labels(columns.LANGUAGE),
        reader.read(sheet.cells(columns.ETYMON), sheet.where),
        reader.read(sheet.cells(columns.REFLEX), sheet.where),
        strict=True,
    )
    aligned = _aligned_cells(sheet)
    pairs, dropped = [], []
    for row, (word_id, language, etymon, reflex) in enumerate(rows):
        if not language or etymon.fault or reflex.fault:
            side, fault = ("etymon", etymon.fault) if etymon.fault else ("reflex", reflex.fault)
            cause = f"the {side} {fault}" if language else "the language is missing"
            texts = etymon.text, reflex.text
            dropped.append(Dropped(word_id, language, *texts, cause, sheet.where(row)))
            continue
        above, below = (
            (aligned_row(t, reader.profile) for t in aligned[row]) if aligned else ((), ())
        )
        head = word_id, language, reflex.segments, " ".join(etymon.segments), "", False, False
        pairs.append(Word(*head, below, sheet.where(row), etymon.segments, above))
        if etymon.variants or reflex.variants:
            others = ", ".join(etymon.variants), ", ".join(reflex.variants)
            dropped.append(
                Dropped(f"{word_id}~", language, *others, LATER_VARIANT, sheet.where(row))
            )
    spoken = {pair.language for pair in pairs}
    places = {code: place for code, place in read_places(sheet, name=()).items() if code in spoken}
    return WordTable(name, tuple(pairs), places, tuple(dropped))


def _aligned_cells(sheet: Sheet) -> list[tuple[str, str]]:
    """The table's alignments: in columns of their own, or as gaps in the forms themselves."""
    if sheet.has(columns.ALIGNED_ETYMON) and sheet.has(columns.ALIGNED_REFLEX):
        cells = sheet.cells(columns.ALIGNED_ETYMON), sheet.cells(columns.ALIGNED_REFLEX)
        return list(zip(*cells, strict=True))
    forms = list(zip(sheet.cells(columns.ETYMON), sheet.cells(columns.REFLEX), strict=True))
    gapped = any(f" {GAP} " in f" {etymon} {reflex} " for etymon, reflex in forms)
    even = all(" " in etymon and etymon.count(" ") == reflex.count(" ") for etymon, reflex in forms)
    return forms if gapped or even else []
