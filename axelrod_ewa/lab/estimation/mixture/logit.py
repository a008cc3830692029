"""Shares that depend on each subject's covariates, by a multinomial logit."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag

from axelrod_ewa import checks
from axelrod_ewa.lab.estimation.mixture.shares import HALVINGS, Step
from axelrod_ewa.lab.reading.histories import Floats

MAX_COEFFICIENTS = 500


def logit_prior(covariates: Floats, coefficients: Floats) -> Floats:
    """``[subject, strategy]``."""
    odds = covariates @ coefficients.T
    # The floor keeps every subject's likelihood above 0.
    prior = np.exp(np.maximum(odds - odds.max(axis=1, keepdims=True), -600))
    return prior / prior.sum(axis=1, keepdims=True)


class LogitShares:
    """``fixed`` is ``[strategy, covariate]``, with NaN for the coefficients that are estimated.

    A point holds the free coefficients in whitened form: a move of 1 changes a typical subject's
    log-odds by 1. So the search does not depend on the covariates' units or zeros.
    """

    def __init__(self, classes: NDArray[np.int64], fixed: Floats, covariates: Floats) -> None:
        self.classes = classes
        fixed = fixed[np.unique(classes, return_index=True)[1]]
        self._fixed, self._is_free = np.nan_to_num(fixed), np.isnan(fixed)
        self.free_parameters = checks.count(
            "the number of coefficients", int(self._is_free.sum()), 0, MAX_COEFFICIENTS
        )
        self._members = np.eye(len(fixed))[classes]  # [strategy, class]
        spread = covariates / np.sqrt(len(covariates))
        roots = [np.linalg.inv(np.linalg.qr(spread[:, free])[1]) for free in self._is_free]
        # [class and covariate, element of a point]
        self._basis = np.zeros((fixed.size, self.free_parameters))
        self._basis[self._is_free.ravel()] = block_diag(*roots)

    def start(self, random: np.random.Generator | None = None) -> Floats:
        size = self.free_parameters
        return random.normal(size=size) if random else np.zeros(size)

    def coefficients(self, point: Floats) -> Floats:
        """``[strategy, covariate]``."""
        return (self._fixed + (self._basis @ point).reshape(self._fixed.shape))[self.classes]

    def errors(self, root: Floats) -> Floats:
        """The coefficients' standard errors, where a point's covariance is ``root @ root.T``."""
        errors = np.linalg.norm(self._basis @ root, axis=1)
        return errors.reshape(self._fixed.shape)[self.classes]

    def spread(self, chances: Floats, covariates: Floats) -> Floats:
        """``[subject, element]``: how a mean of the log-odds, by these chances, follows a point."""
        products = (chances @ self._members)[:, :, None] * covariates[:, None, :]
        return products.reshape(len(chances), -1) @ self._basis

    def step(self, fits: Floats, portion: Floats, covariates: Floats, point: Floats) -> Step:
        """Newton's step, reversed where the likelihood is convex and kept short where flat."""
        here = self.at(fits, covariates, point)
        posterior = here.prior * here.ratio
        before, after = (self.spread(each, covariates) for each in (here.prior, posterior))
        slope = portion @ (after - before)
        excess = portion[:, None] * (here.prior - posterior) @ self._members
        within = block_diag(*((covariates.T * each) @ covariates for each in excess.T))
        curvature = self._basis.T @ within @ self._basis
        curvature += (after.T * portion) @ after - (before.T * portion) @ before
        curvatures, directions = np.linalg.eigh(curvature)
        reach = 1 + np.abs(point).max(initial=0) / 4
        lengths = (slope @ directions / np.maximum(np.abs(curvatures), 1e-12)).clip(-reach, reach)
        move = directions @ lengths
        for step in HALVINGS:
            there = self.at(fits, covariates, point + step * move)
            if portion @ (there.log_likelihood - here.log_likelihood) > 0:
                return there._replace(possible_gain=step * slope @ move)
        return here

    def at(self, fits: Floats, covariates: Floats, point: Floats) -> Step:
        prior, best = logit_prior(covariates, self.coefficients(point)), fits.max(axis=1)
        likelihood = np.exp(fits - best[:, None])
        mixed = (prior * likelihood).sum(axis=1)
        return Step(point, prior, likelihood / mixed[:, None], np.log(mixed) + best, 0.0)
