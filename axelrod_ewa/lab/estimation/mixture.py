"""Maximum likelihood for a mixture of strategies with one tremble.

For a given tremble the log-likelihood is concave in the shares, and a Newton step on the simplex
is a non-negative least-squares problem (Wang 2007). Such steps put shares at exactly zero, which
EM approaches only over thousands of steps. One EM step between them moves the tremble.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from axelrod_ewa.lab.reading.histories import Floats

_LEAST_TREMBLE = 1e-12
_TOLERANCE = 1e-8
_MAX_STEPS = 2000


class Mixture(NamedTuple):
    shares: Floats
    tremble: float
    log_likelihood: float
    posterior: Floats  # [subject, strategy]


def best_mixture(mismatches: Floats, choices: Floats) -> Mixture:
    """The highest peak from three starts, since the likelihood need not be concave in the tremble.

    ``mismatches`` is [subject, strategy]; ``choices`` is [subject].
    """
    least = float(mismatches.min(axis=1).sum() / choices.sum())
    peaks = [
        climb(mismatches, choices, np.ones(len(choices)), start)
        for start in (least, (least + 0.5) / 2, 0.49)
    ]
    return max(peaks, key=lambda peak: peak.log_likelihood)


def climb(mismatches: Floats, choices: Floats, weights: Floats, tremble: float) -> Mixture:
    """The peak above equal shares and this tremble, with each subject counted ``weights`` times."""
    fewest = mismatches.min(axis=1)
    excess = mismatches - fewest[:, None]
    portion = weights / weights.sum()
    shares = np.full(excess.shape[1], 1 / excess.shape[1])
    for _ in range(_MAX_STEPS):
        tremble = min(max(tremble, _LEAST_TREMBLE), 0.5)
        log_odds = np.log(tremble / (1 - tremble))
        likelihood = np.exp(log_odds * excess)  # relative to each subject's best strategy
        shares = _newton_step(likelihood, portion, shares)
        mixed = likelihood @ shares
        posterior = likelihood * shares / mixed[:, None]
        rate = weights @ (posterior * mismatches).sum(axis=1) / (weights @ choices)
        # No shares can raise the mean log-likelihood by more than this.
        headroom = ((portion / mixed) @ likelihood).max() - 1
        if headroom < _TOLERANCE and abs(min(rate, 0.5) - tremble) < _TOLERANCE:
            by_subject = np.log(mixed) + log_odds * fewest + np.log1p(-tremble) * choices
            return Mixture(
                shares, tremble if rate > 1e-9 else 0.0, float(weights @ by_subject), posterior
            )
        shares, tremble = portion @ posterior, float(rate)
    raise ValueError(f"the shares did not converge in {_MAX_STEPS:,} steps; use fewer strategies")


def _newton_step(likelihood: Floats, portion: Floats, shares: Floats) -> Floats:
    mixed = likelihood @ shares
    # To second order, the best shares bring each subject's new likelihood nearest twice the old.
    residuals = np.sqrt(portion)[:, None] * (likelihood / mixed[:, None] - 2)
    system = np.vstack([residuals, np.ones(len(shares))])
    wanted = np.zeros(len(system))
    wanted[-1] = 1
    target = nnls(system, wanted, maxiter=50 * len(shares))[0]
    target /= target.sum()
    change = likelihood @ target / mixed - 1
    for step in 0.5 ** np.arange(30):
        # The slack lets the last steps through, whose gain is lost in rounding.
        if (step * change).min() > -0.999 and portion @ np.log1p(step * change) > -1e-14:
            return (1 - step) * shares + step * target
    return shares
