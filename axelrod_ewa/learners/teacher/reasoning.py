"""One teacher's reasoning: four hypotheses, each with a forecast and advice, and Bayes's rule."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.scaled_game import TIE, Floats
from axelrod_ewa.learners.teacher.fixed import (
    TableBeliefs,
    consult_tables,
    new_table_beliefs,
    revise_tables,
)
from axelrod_ewa.learners.teacher.habits import (
    CONTEXTS,
    Habits,
    consult_habits,
    new_habits,
    revise_habits,
)
from axelrod_ewa.learners.teacher.knowledge import Knowledge
from axelrod_ewa.learners.teacher.learner import (
    LearnerBeliefs,
    best_policy,
    consult_learner,
    new_learner_beliefs,
    restlessness,
    revise_learner,
)
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.numba_internals import copy_into

FIXED, HABITS, LEARNER, COPY = range(4)
# The entries of a teacher's notes.
TURN, CONTEXT, POLICY = range(3)
# The entries of its accounts: its total above its security level, a running mean of the
# opponent's payoff, and how restless that would make a learner.
SURPLUS, OPPONENT_MEAN, RESTLESSNESS = range(3)

_NEGLIGIBLE = 1e-6  # a belief in a copy that is this low is given up, with the cost of playing one
_CREDIBLE = 0.02  # a policy is judged by the turns on which a learner was at least this likely
_USUAL_HORIZON, _LONGEST_HORIZON = 200.0, 1000.0  # over how many turns a policy is taken to pay
_LAST_TURNS = 8  # in which generosity would come too late


class TeacherState(NamedTuple):
    tables: TableBeliefs
    habits: Habits
    learner: LearnerBeliefs
    belief: Floats  # [hypothesis]
    forecast: Floats  # the chance that the opponent plays C: [hypothesis]
    advice: Floats  # the advantage of C: [hypothesis]
    notes: NDArray[np.int64]
    accounts: Floats


def new_state(known: Knowledge) -> TeacherState:
    return TeacherState(
        new_table_beliefs(known.tables),
        new_habits(),
        new_learner_beliefs(known.policies, known.tuning),
        known.prior.copy(),
        np.zeros(4),
        np.zeros(4),
        np.zeros(3, np.int64),
        np.zeros(3),
    )


@lean_kernel(forceinline=False)
def copy_state(state: TeacherState, twin: TeacherState) -> None:
    """Give the twin all of the state but what ``decide`` works out for its own use."""
    copy_into(state.tables.weight, twin.tables.weight)
    copy_into(state.tables.state, twin.tables.state)
    copy_into(state.tables.neglect, twin.tables.neglect)
    copy_into(state.tables.cooperation, twin.tables.cooperation)
    copy_into(state.tables.advantage, twin.tables.advantage)
    copy_into(state.habits.counts, twin.habits.counts)
    copy_into(state.habits.values, twin.habits.values)
    copy_into(state.learner.weight, twin.learner.weight)
    copy_into(state.learner.earned, twin.learner.earned)
    copy_into(state.learner.taught, twin.learner.taught)
    copy_into(state.belief, twin.belief)
    copy_into(state.forecast, twin.forecast)
    copy_into(state.notes, twin.notes)
    copy_into(state.accounts, twin.accounts)


@lean_kernel
def begin(known: Knowledge, state: TeacherState) -> None:
    """Meet an opponent who, at even odds, is like the last one."""
    for table in range(len(known.tables.start)):
        state.tables.weight[table] = (state.tables.weight[table] + known.tables.prior[table]) / 2
        state.tables.state[table], state.tables.neglect[table] = known.tables.start[table], 0
    for each in range(4):
        state.belief[each] = (state.belief[each] + known.prior[each]) / 2
    state.notes[TURN] = state.notes[CONTEXT] = 0
    state.accounts[SURPLUS], state.accounts[OPPONENT_MEAN] = 0, 1


@lean_kernel(forceinline=False)
def decide(known: Knowledge, state: TeacherState, length: float, allowance: float) -> float:
    """The chance of intending C."""
    tuning, advice, forecast = known.tuning, state.advice, state.forecast
    turn, context = state.notes[TURN], state.notes[CONTEXT]
    remaining = length - turn if length - turn >= 1 else math.inf
    left = int(min(remaining, len(known.horizon) - 1))  # with this turn, up to the longest plan
    policy = state.notes[POLICY] = best_policy(state.learner)
    last = context & 3

    insistence = tuning.curiosity * known.future[left]
    forecast[FIXED], advice[FIXED] = consult_tables(
        known.tables, state.tables, known.horizon[left], insistence
    )
    forecast[HABITS], advice[HABITS] = consult_habits(
        state.habits, tuning, known.payoffs, known.noise, context, left
    )
    forecast[LEARNER], advice[LEARNER] = _learner_advice(known, state, remaining)

    if state.accounts[SURPLUS] < -allowance:
        return known.safe_chance
    if state.belief[COPY] > 0.5 and left > 1:
        return known.convention[last]
    lead = 0.0
    for each in range(COPY):
        lead += state.belief[each] * advice[each]
    if abs(lead) < TIE:
        return 0.5
    if state.belief[LEARNER] > 0.5 and (lead < 0) == policy >> last & 1 and left > _LAST_TURNS:
        return known.policies.chance[policy, last]
    return 1.0 * (lead > 0)


@lean_kernel(forceinline=True)
def _learner_advice(known: Knowledge, state: TeacherState, remaining: float) -> tuple[float, float]:
    """A learner's chance of C, and the advantage of C: this turn's, and the policy's after it."""
    tuning, payoffs = known.tuning, known.payoffs
    turn, last, policy = state.notes[TURN], state.notes[CONTEXT] & 3, state.notes[POLICY]
    discontent = known.policies.offer[policy] - state.accounts[OPPONENT_MEAN]
    rate = state.accounts[RESTLESSNESS] = restlessness(tuning, discontent, turn)
    chance, shortcut = consult_learner(
        state.learner.weight, rate, known.error, known.policies.shortcut[policy, last], last, turn
    )
    at_once = chance * (payoffs[0] - payoffs[2]) + (1 - chance) * (payoffs[1] - payoffs[3])
    teaches = 1 - 2 * (policy >> last & 1) + tuning.temptation * shortcut if turn else 0.0
    horizon = _USUAL_HORIZON if math.isinf(remaining) else min(remaining - 1, _LONGEST_HORIZON)
    return chance, at_once + tuning.policy_stake * horizon * teaches


@lean_kernel(forceinline=False)
def learn(known: Knowledge, state: TeacherState, own: int, other: int, copy_chance: float) -> None:
    """Take in a turn. ``copy_chance`` is the chance that a copy would have intended C."""
    tuning, belief, accounts, outcome = known.tuning, state.belief, state.accounts, 2 * own + other
    turn, context, policy = state.notes[TURN], state.notes[CONTEXT], state.notes[POLICY]
    state.forecast[COPY] = known.error + (1 - 2 * known.error) * copy_chance
    _revise_hypotheses(belief, known.prior, state.forecast, tuning.doubt, other)

    last = context & 3
    evidence = _chance_of(other, state.forecast[FIXED])
    revise_tables(known.tables, state.tables, tuning, outcome, evidence)
    revise_habits(state.habits, tuning, context, turn, other)
    evidence = _chance_of(other, state.forecast[LEARNER])
    revise_learner(
        state.learner.weight, accounts[RESTLESSNESS], known.error, last, turn, other, evidence
    )

    if policy >> last & 1 == own and belief[LEARNER] > _CREDIBLE:
        state.learner.earned[policy] += known.payoffs[outcome]
        state.learner.taught[policy] += 1
    accounts[SURPLUS] += known.payoffs[outcome] - known.security
    accounts[OPPONENT_MEAN] += 0.1 * (
        known.other_payoffs[outcome] + 1e-30 - accounts[OPPONENT_MEAN]
    )
    state.notes[TURN], state.notes[CONTEXT] = turn + 1, (4 * context + outcome) % CONTEXTS


@lean_kernel
def _revise_hypotheses(
    belief: Floats, prior: Floats, forecast: Floats, doubt: float, other: int
) -> None:
    """Bayes's rule, with a little ``doubt`` that revives every hypothesis but the copy."""
    total = 0.0
    for each in range(4):
        belief[each] *= _chance_of(other, forecast[each])
        total += belief[each]
    if belief[COPY] < _NEGLIGIBLE * total:
        total, belief[COPY] = total - belief[COPY], 0
    for each in range(4):
        revived = prior[each] / (1 - prior[COPY]) if each != COPY else 0.0
        belief[each] = (1 - doubt) * belief[each] / total + doubt * revived


@lean_kernel
def _chance_of(move: int, cooperation: float) -> float:
    return 1 - cooperation if move else cooperation
