"""One teacher's reasoning: four hypotheses, each with a forecast and advice, and Bayes's rule."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.stakes import TIE, Floats
from axelrod_ewa.agents.teacher.fixed import (
    TableBeliefs,
    consult_tables,
    new_table_beliefs,
    revise_tables,
)
from axelrod_ewa.agents.teacher.habits import (
    CONTEXTS,
    Habits,
    consult_habits,
    new_habits,
    revise_habits,
)
from axelrod_ewa.agents.teacher.knowledge import Knowledge
from axelrod_ewa.agents.teacher.pupil import (
    Pupil,
    best_lesson,
    consult_pupil,
    new_pupil,
    restlessness,
    revise_pupil,
)
from axelrod_ewa.runs.kernels import lean_kernel

FIXED, HABITS, LEARNER, COPY = range(4)
# The entries of a mind's notes.
TURN, CONTEXT, LESSON = range(3)
# The entries of its accounts: its total above its security level, a running mean of the
# opponent's payoff, and how restless that would make a pupil.
SURPLUS, OPPONENT_MEAN, RESTLESSNESS = range(3)

_NEGLIGIBLE = 1e-6  # a belief in a copy that is this low is given up, with the cost of playing one
_CREDIBLE = 0.02  # a lesson is judged by the turns on which a learner was at least this likely
_USUAL_COURSE, _LONGEST_COURSE = 200.0, 1000.0  # over how many turns a lesson is taken to pay
_LAST_TURNS = 8  # in which generosity would come too late


class Mind(NamedTuple):
    tables: TableBeliefs
    habits: Habits
    pupil: Pupil
    belief: Floats  # [hypothesis]
    forecast: Floats  # the chance that the opponent plays C: [hypothesis]
    advice: Floats  # the advantage of C: [hypothesis]
    notes: NDArray[np.int64]
    accounts: Floats


def new_mind(known: Knowledge) -> Mind:
    return Mind(
        new_table_beliefs(known.tables),
        new_habits(),
        new_pupil(known.lessons, known.tuning),
        known.prior.copy(),
        np.zeros(4),
        np.zeros(4),
        np.zeros(3, np.int64),
        np.zeros(3),
    )


@lean_kernel
def begin(known: Knowledge, mind: Mind) -> None:
    """Meet an opponent who, at even odds, is like the last one."""
    for table in range(len(known.tables.start)):
        mind.tables.weight[table] = (mind.tables.weight[table] + known.tables.prior[table]) / 2
        mind.tables.state[table], mind.tables.neglect[table] = known.tables.start[table], 0
    for each in range(4):
        mind.belief[each] = (mind.belief[each] + known.prior[each]) / 2
    mind.notes[TURN] = mind.notes[CONTEXT] = 0
    mind.accounts[SURPLUS], mind.accounts[OPPONENT_MEAN] = 0, 1


@lean_kernel(forceinline=False)
def decide(known: Knowledge, mind: Mind, length: float, allowance: float) -> float:
    """The chance of intending C."""
    tuning, advice, forecast = known.tuning, mind.advice, mind.forecast
    turn, context = mind.notes[TURN], mind.notes[CONTEXT]
    remaining = length - turn if length - turn >= 1 else math.inf
    left = int(min(remaining, len(known.horizon) - 1))  # with this turn, up to the longest plan
    lesson = mind.notes[LESSON] = best_lesson(mind.pupil)
    last = context & 3

    insistence = tuning.curiosity * known.future[left]
    forecast[FIXED], advice[FIXED] = consult_tables(
        known.tables, mind.tables, known.horizon[left], insistence
    )
    forecast[HABITS], advice[HABITS] = consult_habits(
        mind.habits, tuning, known.payoffs, known.noise, context, left
    )
    forecast[LEARNER], advice[LEARNER] = _consult_learner(known, mind, remaining)

    if mind.accounts[SURPLUS] < -allowance:
        return known.safe_chance
    if mind.belief[COPY] > 0.5 and left > 1:
        return known.convention[last]
    lead = 0.0
    for each in range(COPY):
        lead += mind.belief[each] * advice[each]
    if abs(lead) < TIE:
        return 0.5
    if mind.belief[LEARNER] > 0.5 and (lead < 0) == lesson >> last & 1 and left > _LAST_TURNS:
        return known.lessons.chance[lesson, last]
    return 1.0 * (lead > 0)


@lean_kernel(forceinline=True)
def _consult_learner(known: Knowledge, mind: Mind, remaining: float) -> tuple[float, float]:
    """A learner's chance of C, and the advantage of C: this turn's, and the lesson's after it."""
    tuning, payoffs = known.tuning, known.payoffs
    turn, last, lesson = mind.notes[TURN], mind.notes[CONTEXT] & 3, mind.notes[LESSON]
    discontent = known.lessons.offer[lesson] - mind.accounts[OPPONENT_MEAN]
    rate = mind.accounts[RESTLESSNESS] = restlessness(tuning, discontent, turn)
    chance, shortcut = consult_pupil(
        mind.pupil.weight, rate, known.error, known.lessons.shortcut[lesson, last], last, turn
    )
    at_once = chance * (payoffs[0] - payoffs[2]) + (1 - chance) * (payoffs[1] - payoffs[3])
    teaches = 1 - 2 * (lesson >> last & 1) + tuning.temptation * shortcut if turn else 0.0
    course = _USUAL_COURSE if math.isinf(remaining) else min(remaining - 1, _LONGEST_COURSE)
    return chance, at_once + tuning.lesson_stake * course * teaches


@lean_kernel(forceinline=False)
def learn(known: Knowledge, mind: Mind, own: int, other: int, copy_chance: float) -> None:
    """Take in a turn. ``copy_chance`` is the chance that a copy would have intended C."""
    tuning, belief, accounts, outcome = known.tuning, mind.belief, mind.accounts, 2 * own + other
    turn, context, lesson = mind.notes[TURN], mind.notes[CONTEXT], mind.notes[LESSON]
    mind.forecast[COPY] = known.error + (1 - 2 * known.error) * copy_chance
    _revise_hypotheses(belief, known.prior, mind.forecast, tuning.doubt, other)

    last = context & 3
    evidence = _chance_of(other, mind.forecast[FIXED])
    revise_tables(known.tables, mind.tables, tuning, outcome, evidence)
    revise_habits(mind.habits, tuning, context, turn, other)
    evidence = _chance_of(other, mind.forecast[LEARNER])
    revise_pupil(
        mind.pupil.weight, accounts[RESTLESSNESS], known.error, last, turn, other, evidence
    )

    if lesson >> last & 1 == own and belief[LEARNER] > _CREDIBLE:
        mind.pupil.earned[lesson] += known.payoffs[outcome]
        mind.pupil.taught[lesson] += 1
    accounts[SURPLUS] += known.payoffs[outcome] - known.security
    accounts[OPPONENT_MEAN] += 0.1 * (
        known.other_payoffs[outcome] + 1e-30 - accounts[OPPONENT_MEAN]
    )
    mind.notes[TURN], mind.notes[CONTEXT] = turn + 1, (4 * context + outcome) % CONTEXTS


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
