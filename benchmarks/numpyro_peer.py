"""The paper's three models in NumPyro, written for speed: the peer in `dialects.py`.

It shares the product's compression of words and its reductions and cuts of the kernels, and runs in
single precision under jit, with whole stretches of steps in one compiled loop.
"""

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from jax.numpy.linalg import cholesky
from numpyro.infer import SVI, Trace_ELBO, init_to_uniform
from numpyro.infer.autoguide import AutoNormal

from soundshift.dialects.bags import Words
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.terms.contrasts import Contrasts
from soundshift.dialects.terms.kernels import GRANULAR

STEPS_PER_STRETCH = 100
DRAWS = 50
JITTER = 1e-3  # single precision needs more than Stan does


def build_model(name, dataset, K):
    words = Words.of(dataset)
    bags, pairs = words.bags.tocoo(), words.by_language.tocoo()
    (L, B), S, R = pairs.shape, len(words.context), len(dataset.context_start)
    types = dataset.changes.groupby(["source", "outcome"]).ngroup().to_numpy()
    if name == "ggp":
        kernel = GRANULAR.parts, GRANULAR.features, GRANULAR.largest_block
        contrasts = Contrasts.of(dataset.changes, *kernel)
        terms = contrasts.of_kernel.tocoo()

    def normal(site, rows):
        return numpyro.sample(site, dist.Normal().expand([rows, K]).to_event(2))

    def logits():
        if name == "diagonal":
            return numpyro.sample("psi", dist.Normal(0, 10).expand([S, K]).to_event(2))
        alpha = numpyro.sample("alpha", dist.HalfNormal(1))
        sigma = numpyro.sample("sigma", dist.HalfNormal(10))
        dimensions = 2 if name == "bgp" else len(contrasts.dimensions)
        inv_rho = numpyro.sample("inv_rho", dist.HalfNormal(1).expand([dimensions]).to_event(1))
        if name == "bgp":
            a, b = jnp.exp(-(inv_rho**2) / 2)
            type_sd = alpha * jnp.sqrt((1 - a) * b)
            noise_sd = jnp.sqrt(alpha**2 * (1 - a) * (1 - b) + sigma**2)
            return type_sd * normal("u", types.max() + 1)[types] + noise_sd * normal("noise", S)
        kernel = jnp.exp(-contrasts.delta @ inv_rho**2 / 2)
        values = jax.ops.segment_sum(terms.data * kernel[terms.col], terms.row, terms.shape[0])
        values += JITTER * contrasts.of_noise
        blocks = [values[cells] for cells in contrasts.cells]
        f = jnp.vstack([cholesky(b) @ normal(f"z{at}", len(b)) for at, b in enumerate(blocks)])
        return (sigma * normal("noise", S)).at[contrasts.change].add(alpha * f)

    def model():
        eta = numpyro.sample("eta", dist.Normal(0, 10).expand([L, K]).to_event(2))
        theta, psi = numpyro.deterministic("theta", jax.nn.softmax(eta)), logits()
        by_context = {"segment_ids": words.context, "num_segments": R, "indices_are_sorted": True}
        psi -= jax.ops.segment_max(jax.lax.stop_gradient(psi), **by_context)[words.context]
        log_phi = psi - jnp.log(jax.ops.segment_sum(jnp.exp(psi), **by_context))[words.context]
        numpyro.deterministic("log_phi", log_phi)
        log_bag = jax.ops.segment_sum(bags.data[:, None] * log_phi[bags.col], bags.row, B, True)
        shift = jax.lax.stop_gradient(log_bag.max(axis=1))
        mixed = (theta[pairs.row] * jnp.exp(log_bag - shift[:, None])[pairs.col]).sum(axis=1)
        numpyro.factor("words", pairs.data @ (jnp.log(mixed + 1e-35) + shift[pairs.col]))

    return model


class Variational:
    """Mean-field starts under Adam with a decaying rate, advanced together a stretch at a time."""

    def __init__(self, name, dataset, K, starts, rate=0.1):
        self.model = build_model(name, dataset, K)
        self.guide = AutoNormal(self.model, init_loc_fn=init_to_uniform(radius=0.5))
        optimiser = numpyro.optim.Adam(lambda step: rate / (1 + step / 1000))
        self.svi = SVI(self.model, self.guide, optimiser, Trace_ELBO())
        self.states = [self.svi.init(jax.random.key(start)) for start in range(starts)]

        def stretch(state):
            return jax.lax.scan(lambda s, _: self.svi.update(s), state, length=STEPS_PER_STRETCH)[0]

        def draw(state):
            parameters = self.svi.get_params(state)
            return self.guide.sample_posterior(state.rng_key, parameters, sample_shape=(DRAWS,))

        self.stretch, self.draw = jax.jit(stretch).lower(self.states[0]).compile(), jax.jit(draw)

    def advance(self, threads):
        advanced = threads.map(lambda s: jax.block_until_ready(self.stretch(s)), self.states)
        self.states = list(advanced)

    def posterior(self):
        draws = [self.draw(state) for state in self.states]
        phi = np.exp([draw["log_phi"] for draw in draws]).swapaxes(-1, -2)
        return Posterior(np.array([draw["theta"] for draw in draws]), phi)
