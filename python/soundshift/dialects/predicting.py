"""`soundshift predict`: new words and new languages under a saved fit, without CmdStan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from soundshift.alignment.learning import align_like
from soundshift.alignment.table import alignments_in
from soundshift.arrays import Floats, Ints
from soundshift.dialects.changes import CHANGE_COLUMNS, Change, as_dataset, tokens_of
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.interpretation.components import component_columns
from soundshift.dialects.placing import place
from soundshift.dialects.saved import DRAWS_FILE, Fit, summarise
from soundshift.errors import InputError
from soundshift.inputs.dropping import announce_dropped, dropped_table
from soundshift.inputs.words import WordTable
from soundshift.progress import say, step
from soundshift.storage.folder import Record

PREDICTION_FILES = {
    "words": "predictions.csv",
    "theta": "theta.csv",
    "similar": "similar.csv",
    "dropped": "dropped.csv",
}
SIMILAR_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Prediction:
    """`theta` and `similar` are about the new languages. Each row is in `words` or `dropped`."""

    words: pd.DataFrame
    theta: pd.DataFrame
    similar: pd.DataFrame
    dropped: pd.DataFrame
    details: Record


def predict_words(fit: Fit, corpus: WordTable, seed: int) -> Prediction:
    with step("Predicting"):
        if not corpus.options["profile"] and (used := fit.run["options"].get("profile")):
            say(f"The fit read its words with --profile {used}. These are read as IPA.")
        forms = [(pair.etymon, pair.reflex) for pair in corpus.pairs]
        assert fit.aligned is not None
        changes = [tokens_of(each) for each in align_like(forms, alignments_in(fit.aligned))]
        dataset, unscored = as_dataset(corpus.pairs, changes, fit.dataset.changes, corpus.languages)
        if dataset.words.empty:
            raise InputError(
                f"No word of {corpus.name} shows a sound change that the fit knows. "
                "Do the two have the same ancestor, and the same transcription?"
            )
        dropped = dropped_table([*corpus.dropped, *unscored])
        announce_dropped(dropped)
        unseen = pd.Series(_unseen(changes, fit.dataset), [pair.word_id for pair in corpus.pairs])
        words = dataset.words[["word_id", "language", "etymon", "reflex"]].assign(
            tokens=dataset.counts.sum(axis=1).astype(int),
            unseen=dataset.words["word_id"].map(unseen),
        )
        details = corpus.details(seed=seed) | {
            "seed": seed,
            "fit": {"model": fit.model, "draws": fit.run.get("files", {}).get(DRAWS_FILE)},
        }
        details["simulated"] |= fit.run.get("simulated", False)
        scores, theta, similar = _score(fit, dataset, seed)
    return Prediction(words.join(scores), theta, similar, dropped, details)


def _unseen(words: Sequence[Sequence[Change]], fitted: Dataset) -> list[int]:
    """For each word, its tokens in a context that the fit knows, with an outcome that it lacks."""
    known = set(fitted.changes[CHANGE_COLUMNS].itertuples(index=False, name=None))
    contexts = {change[:3] for change in known}
    return [sum(each[:3] in contexts and each not in known for each in word) for word in words]


def _score(fit: Fit, dataset: Dataset, seed: int) -> tuple[pd.DataFrame, ...]:
    """The words' scores and components, and the new languages' shares and similar languages."""
    mean, fitted = fit.posterior.mean, fit.dataset.languages
    components = np.arange(fit.posterior.theta.shape[-1]) + 1
    strangers = dataset.languages[~dataset.languages["language"].isin(fitted["language"])]
    is_new = dataset.words["language"].isin(strangers["language"]).to_numpy()
    log_lik, probabilities = np.empty(len(is_new)), np.empty((len(is_new), len(components)))

    known = _part(dataset, np.flatnonzero(~is_new), fitted)
    log_lik[~is_new] = fit.posterior.log_probability(known)
    probabilities[~is_new] = softmax(mean.log_joint(known), axis=1)
    new = _part(dataset, np.flatnonzero(is_new), strangers)
    placed = place(fit.posterior, new, seed)
    log_lik[is_new], probabilities[is_new] = placed.log_lik, placed.word_probabilities
    return (
        pd.DataFrame({"log_lik": log_lik, **component_columns(probabilities)}),
        summarise(placed.theta[None], language=strangers["language"], component=components),
        _similar(strangers, placed.theta.mean(axis=0), fitted, mean.theta),
    )


def _part(dataset: Dataset, rows: Ints, languages: pd.DataFrame) -> Dataset:
    return replace(dataset.with_words(rows), languages=languages)


def _similar(
    new: pd.DataFrame, new_theta: Floats, fitted: pd.DataFrame, fitted_theta: Floats
) -> pd.DataFrame:
    """For each new language, the fitted ones whose shares of the components overlap most."""
    rows = []
    for language, shares in zip(new["language"], new_theta, strict=True):
        overlap = np.minimum(shares, fitted_theta).sum(axis=1)
        nearest = fitted.assign(overlap=overlap.round(4)).nlargest(SIMILAR_SHOWN, "overlap")
        rows += [(language, row.language, row.name, row.overlap) for row in nearest.itertuples()]
    return pd.DataFrame(rows, columns=["language", "similar_to", "name", "overlap"])
