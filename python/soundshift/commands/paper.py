from __future__ import annotations

from soundshift import dialects, progress, reporting, storage
from soundshift.commands import stages
from soundshift.commands.declaring import command
from soundshift.commands.options import Out, Seed, Starts

COMPONENTS = 10  # As in the paper.


@command
def paper(*, out: Out = None, starts: Starts = 4, seed: Seed = 1) -> reporting.Replication:
    """Repeat Cathcart (2019): three models, five figures, and our values beside the paper's.

    Each fit goes in a folder of its own inside `out`, where a rerun goes on where this one stopped.
    """
    folder, models = (
        storage.reserve(out, "paper", reporting.REPLICATION_FILES),
        reporting.PAPER_MODELS,
    )
    dialects.compile_models(models)
    prepared, fits = stages.changes("cdial", {"alignments": "supplied"}), []
    for number, model in enumerate(models, start=1):
        progress.say(f"Model {number} of {len(models)}: {model}")
        own = storage.reserve(folder and folder / model, "fit", dialects.FITTED_FILES)
        settings = dialects.Settings(model, COMPONENTS, starts=starts, seed=seed, as_in_paper=True)
        fits.append(dialects.fit_prepared(prepared, settings, 0, own))
    return reporting.replicate(fits, folder)
