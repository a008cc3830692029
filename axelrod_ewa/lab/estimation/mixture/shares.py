"""The chances with which a population's subjects take up each strategy, and how to improve them.

For given trembles the log-likelihood is concave in free shares, and a Newton step on the simplex is
a non-negative least-squares problem (Wang 2007). Such steps put shares at exactly zero, which EM
approaches only over thousands of steps.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

from axelrod_ewa.lab.reading.histories import Floats


class Step(NamedTuple):
    point: Floats  # the shares, or the coefficients
    prior: Floats  # [subject or all, strategy]
    ratio: Floats  # [subject, strategy]: the strategy's likelihood over the mixture's
    log_likelihood: Floats  # [subject]
    possible_gain: float  # about how much further the mean log-likelihood could rise


class CommonShares:
    """Shares that are the same for every subject. ``fixed`` is NaN for those that are estimated.

    ``classes`` numbers the strategies, alike for those that the subjects cannot tell apart.
    """

    def __init__(self, classes: NDArray[np.int64], fixed: Floats) -> None:
        self.classes, self._is_free = classes, np.isnan(fixed)
        self._fixed = np.nan_to_num(fixed)
        self._room = max(1 - self._fixed.sum(), 0)
        self._is_possible = (self._is_free & (self._room > 0)) | (self._fixed > 0)
        _, first, self._class_of, self._sizes = np.unique(
            classes[self._is_free], return_index=True, return_inverse=True, return_counts=True
        )
        self._firsts = np.flatnonzero(self._is_free)[first]
        self.free_parameters = len(first) - 1 if len(first) and self._room else 0

    def start(self, random: np.random.Generator | None = None) -> Floats:
        return np.ones(len(self._firsts)) / max(len(self._firsts), 1)

    def step(self, fits: Floats, portion: Floats, covariates: Floats, point: Floats) -> Step:
        """``fits`` holds log-likelihoods, ``[subject, strategy]``, and ``portion`` sums to 1."""
        best = fits.max(axis=1, where=self._is_possible, initial=-np.inf)
        likelihood = np.exp(np.minimum(fits - best[:, None], 0))
        shares, possible_gain = self._fixed.copy(), 0.0
        if self.free_parameters:
            whole = likelihood[:, self._firsts]
            if self._room < 1:
                # The free shares divide the room that is left, and each brings the fixed part.
                whole = self._room * whole + (likelihood @ shares)[:, None]
            point = _newton_step(whole, portion, _em_step(whole, portion, point))
            possible_gain = ((portion / (whole @ point)) @ whole).max() - 1
        shares[self._is_free] = (self._room * point / self._sizes)[self._class_of]
        mixed = likelihood @ shares
        return Step(point, shares, likelihood / mixed[:, None], np.log(mixed) + best, possible_gain)


def _em_step(likelihood: Floats, portion: Floats, shares: Floats) -> Floats:
    """This at once revives a strategy that has become some subject's only explanation."""
    shares = shares + 1e-15
    return shares * ((portion / (likelihood @ shares)) @ likelihood)


def _newton_step(likelihood: Floats, portion: Floats, shares: Floats) -> Floats:
    mixed = likelihood @ shares
    # To second order, the best shares bring each subject's new likelihood nearest twice the old.
    system, wanted = np.ones((len(mixed) + 1, len(shares))), np.zeros(len(mixed) + 1)
    system[:-1], wanted[-1] = np.sqrt(portion)[:, None] * (likelihood / mixed[:, None] - 2), 1
    target = nnls(system, wanted, maxiter=50 * len(shares))[0]
    target /= target.sum()
    change = likelihood @ target / mixed - 1
    for step in HALVINGS:
        # The slack lets the last steps through, whose gain is lost in rounding.
        if (step * change).min() > -0.999 and portion @ np.log1p(step * change) > -1e-14:
            return (1 - step) * shares + step * target
    return shares


HALVINGS = 0.5 ** np.arange(30)
