"""What is measured in each simulation. Intervals come from independent pairs or populations."""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import OUTCOMES
from axelrod_ewa.intervals import SHARE
from axelrod_ewa.machines.named import PAPER_MACHINES
from axelrod_ewa.papers.claims import Estimate
from axelrod_ewa.papers.ioannou_romero.equilibria import nash_pairs
from axelrod_ewa.papers.ioannou_romero.plan import READINGS, SETTLING_TURN
from axelrod_ewa.simulation.result import FINAL_TURNS, Simulation

NEAR = 0.25
COOPERATORS = (1, 5, 7, 10, 12)
_POINTS = ((3, 3), (2, 2), (2, 4), (1, 4))
_LEAD = (-1.0, 1.0)  # one share less another


def final_measures(run: Simulation, units: int) -> dict[str, Estimate]:
    """Payoffs and outcomes over the last turns. A point stands for its mirror image too."""
    payoffs, outcomes = run.final_payoffs(), run.outcomes[:, -FINAL_TURNS:]
    earnable = np.min([run.game.row, run.game.column]), np.max([run.game.row, run.game.column])
    by_pair = {
        "payoff": payoffs.mean(axis=1),
        "row payoff": payoffs[:, 0],
        "column payoff": payoffs[:, 1],
        **{name: (outcomes == outcome).mean(axis=1) for outcome, name in enumerate(OUTCOMES)},
        **{f"near {at}": abs(np.sort(payoffs) - at).max(axis=1) <= NEAR for at in _POINTS},
    }
    return {
        name: Estimate.share(values)
        if values.dtype == bool and units == run.pairs
        else Estimate.mean(
            values.reshape(units, -1).mean(axis=1), earnable if name.endswith("payoff") else SHARE
        )
        for name, values in by_pair.items()
    }


def course_measures(run: Simulation) -> dict[str, Estimate]:
    """Which of the 26 machines were played, and how payoffs moved, in a run traced throughout."""
    length = run.rules[0].cluster_range[0]
    joint = (np.ravel(run.game.row) + np.ravel(run.game.column)) / 2
    outcomes, numbers = run.outcomes, run.choices + 1
    first, settling, last = (
        joint[outcomes[:, turn // length * length :][:, :length]].mean(axis=1)
        for turn in (0, SETTLING_TURN, run.turns - length)
    )
    late = numbers[:, run.choice_turns >= run.turns - FINAL_TURNS]
    shares = {n: (late == n).mean(axis=(1, 2)) for n in range(1, len(PAPER_MACHINES) + 1)}
    measures = {
        "first payoff": Estimate.mean(first, (joint.min(), joint.max())),
        "late change": Estimate.mean(last - settling, (-np.ptp(joint), np.ptp(joint))),
        "cooperators": Estimate.mean(sum(shares[number] for number in COOPERATORS), SHARE),
        "lead of Grim pair": _lead_of_pair(run, 12, 12),
        "lead of 1 and 21": _lead(shares, (1, 21)),
        "rarer of 2 and 22": Estimate.mean(min(shares[2], shares[22], key=np.mean), SHARE),
    }
    for horizon in READINGS:
        is_nash = nash_pairs(run.game, horizon, length)
        played = is_nash[late[..., 0] - 1, late[..., 1] - 1]
        measures[f"Nash, {horizon}"] = Estimate.mean(played.mean(axis=1), SHARE)
    return measures


def _lead(shares: dict[int, NDArray[np.float64]], leaders: tuple[int, ...]) -> Estimate:
    """How far the least common of ``leaders`` is ahead of the commonest of the rest."""
    least = min((shares[each] for each in leaders), key=np.mean)
    rival = max((share for each, share in shares.items() if each not in leaders), key=np.mean)
    return Estimate.mean(least - rival, _LEAD)


def _lead_of_pair(run: Simulation, row: int, column: int) -> Estimate:
    frequencies, pair = run.pair_frequencies(), (row - 1, column - 1)
    frequencies[pair] = -1
    rival = np.unravel_index(frequencies.argmax(), frequencies.shape)
    own, other = ((run.choices == each).all(axis=2).mean(axis=1) for each in (pair, rival))
    return Estimate.mean(own - other, _LEAD)
