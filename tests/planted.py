"""Small data sets drawn from the admixture model itself, with fits that know the truth."""

import numpy as np
import pandas as pd

from soundshift.dialects.dataset import Dataset
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.saved import Fit

SOURCES = ("s", "n", "l", "r", "k")
OUTCOMES = ("h", "∅", "t t")
NEIGHBOURS = (("a", "a"), ("#", "i"), ("u", "t"))


def planted_truth(seed=0, languages=6, components=3):
    """Theta and phi. Language i is mostly of component i modulo K."""
    random = np.random.default_rng(seed)
    theta = np.full((languages, components), 0.05)
    theta[np.arange(languages), np.arange(languages) % components] = 1
    contexts = len(SOURCES) * len(NEIGHBOURS)
    phi = random.dirichlet([0.3] * len(OUTCOMES), (components, contexts)) + 0.01
    phi /= phi.sum(axis=-1, keepdims=True)
    return theta / theta.sum(axis=1, keepdims=True), phi.reshape(components, -1)


def planted_dataset(theta, phi, words=600, seed=0):
    """Words of one to four tokens. Short ones repeat, so some rows are equal."""
    random = np.random.default_rng(seed)
    contexts = [(left, source, right) for source in SOURCES for left, right in NEIGHBOURS]
    changes = pd.DataFrame(
        [
            (at + 1, *context, outcome)
            for at, context in enumerate(contexts)
            for outcome in OUTCOMES
        ],
        columns=["context_id", "left", "source", "right", "outcome"],
    )
    changes.insert(0, "change_id", changes.index + 1)
    by_context = phi.reshape(len(phi), len(contexts), len(OUTCOMES))
    rows, tokens = [], []
    for word in range(words):
        language = word % len(theta)
        component = random.choice(len(phi), p=theta[language])
        seen = random.integers(len(contexts), size=random.integers(1, 5))
        outcomes = [random.choice(len(OUTCOMES), p=by_context[component, at]) for at in seen]
        etymon = " ".join(" ".join(contexts[at]) for at in seen)
        rows.append(
            (str(word + 1), f"L{language}", etymon, " ".join(OUTCOMES[o] for o in outcomes))
        )
        shown = enumerate(seen * len(OUTCOMES) + outcomes + 1)
        tokens += [(str(word + 1), change, 3 * at + 2) for at, change in shown]
    tokens = pd.DataFrame(tokens, columns=["word_id", "change_id", "position"])
    changes["count"] = np.bincount(tokens["change_id"] - 1, minlength=len(changes))
    names = [f"L{language}" for language in range(len(theta))]
    languages = pd.DataFrame(
        {"language": names, "name": names, "latitude": np.nan, "longitude": np.nan}
    )
    table = pd.DataFrame(rows, columns=["word_id", "language", "etymon", "reflex"])
    table = table.assign(etymon_id=table["etymon"], marked_loan=False)
    return Dataset(table, changes, tokens, languages)


def fit_around(dataset, modes, draws=40, seed=0):
    """A fit with a start for each (theta, phi), whose draws scatter a little around them."""
    random = np.random.default_rng(seed)
    theta, phi = (np.array(values)[:, None] for values in zip(*modes, strict=True))
    theta, phi = (v * random.lognormal(0, 0.1, (len(v), draws, *v.shape[2:])) for v in (theta, phi))
    posterior = Posterior(theta / theta.sum(-1, keepdims=True), phi / dataset.context_totals(phi))
    heldout = pd.DataFrame({"word_id": [], "log_lik": []})
    return Fit(dataset, posterior, pd.DataFrame(), heldout, {"options": {"model": "bgp"}})
