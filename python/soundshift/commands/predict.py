from __future__ import annotations

from typing import Annotated, Unpack

from soundshift import dialects, storage
from soundshift.commands import stages
from soundshift.commands.declaring import Option, command
from soundshift.commands.options import Data, Out, Pairing, Seed
from soundshift.locations import File

type _Fit = dialects.Fit | File


@command
def predict(
    fit: Annotated[_Fit, Option("FIT", "The folder of a saved fit.")],
    data: Data,
    *,
    out: Out = None,
    seed: Seed = 1,
    **options: Unpack[Pairing],
) -> dialects.Prediction:
    """Score new words with a saved fit, and place languages that it has not seen.

    A language whose ID the fit does not know gets its shares of the components from its words.
    """
    folder = storage.reserve(out, "predict", dialects.PREDICTION_FILES.values())
    fit = fit if isinstance(fit, dialects.Fit) else dialects.load_fit(fit)
    result = dialects.predict_words(fit, stages.attested_pairs(data, options), seed)
    if folder:
        tables = {file: getattr(result, name) for name, file in dialects.PREDICTION_FILES.items()}
        storage.save_tables(folder, "predict", result.details, tables)
    return result
