"""Chains that run side by side, and share their data, their metric and their step."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Draws, Tick
from soundshift.dialects.sampling.chain import Chain, Pace
from soundshift.dialects.terms.structures import Structure
from soundshift.processes import available_cores, in_parallel

PILOT = 4  # iterations
STILL = 1e-12  # The metric's variance for a parameter that is held.
PRIOR_DRAWS = 10  # The weight of the first guess at each variance.
SCALES_SPEED = 2.1  # How much faster a lone scale can move, at no cost in acceptance.


class Team:
    """`variances` is the first metric, in the order in which the program declares its parameters.

    Those named in `held` stay where they are. `pace` carries on from an earlier team.
    """

    def __init__(
        self,
        chains: list[Chain],
        data: dict[str, Any],
        variances: Draws,
        held: Collection[str] = (),
        pace: Pace | None = None,
    ) -> None:
        self.chains, self.data, self.variances, self.held = chains, data, dict(variances), held
        self._squares: dict[str, tuple[int, Floats]] = {}
        self.pace = pace or Pace(sum(x.size for name, x in variances.items() if name not in held))

    def lap(
        self, draws: int, thin: int = 1, nuts: bool = False, tick: Tick = lambda: None
    ) -> Draws:
        """Every chain's next draws, with a leading axis of chains."""
        metric = [x * (STILL if name in self.held else 1) for name, x in self.variances.items()]
        plan = self.pace.plan(draws, thin, np.concatenate([x.T for x in metric], axis=None), nuts)
        # Three chains on two cores end sooner all at once than two and then one.
        workers = len(self.chains) if len(self.chains) < 2 * available_cores() else None
        laps = in_parallel(lambda chain: chain.lap(self.data, plan, tick), self.chains, workers)
        found = {name: np.stack([lap[name] for lap in laps]) for name in laps[0]}
        if not nuts:
            # Coming from a guess, nearly any step is accepted. So a pilot may only shorten it.
            self.pace.retune(found, may_grow=draws > PILOT)
        return found

    def adapt(self, draws: Draws, names: Iterable[str]) -> None:
        """Fit the metric of parameters that a guide has brought close to a standard normal."""
        self.variances |= {name: self._sd(name, draws[name], 1.0) for name in names}

    def adapt_scales(self, draws: Draws, given: Draws, structure: Structure) -> None:
        """`given` has ADVI's guess at each scale's standard deviation when all else is fixed."""
        for name, guess in given.items():
            speed = np.where(guess < 0.5, SCALES_SPEED * np.size(guess) ** -0.15, 1)
            sd = self._sd(name, structure.unconstrained(name, abs(draws[name])), guess)
            self.variances[name] = speed**2 * np.minimum(guess, sd) * sd

    def _sd(self, name: str, draws: Floats, guess: Floats | float) -> Floats:
        """Over all laps so far. The metric is the geometric mean of this variance and the guess."""
        count, total = self._squares.get(name, (PRIOR_DRAWS, PRIOR_DRAWS * guess**2))
        new = draws.shape[0] * draws.shape[1]
        count, total = self._squares[name] = count + new, total + new * draws.var(axis=(0, 1))
        return np.sqrt(total / count)
