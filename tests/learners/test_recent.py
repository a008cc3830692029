import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from axelrod_ewa import LearningRule, all_machines
from tests.agents.playing import shown
from tests.oracles.ewa import play, recent_fit


@pytest.mark.parametrize(
    ("outcomes", "fits"), [([0, 2, 3], [3, 3, 0, 1]), ([0, 2, 3, 1, 0], [5, 1, 1, 0])]
)
def test_the_fits_that_were_worked_by_hand(outcomes, fits):
    rule = LearningRule(["Tit-for-Tat", "Grim", "All-C", "All-D"], 1, beliefs="recent")
    beliefs = shown(rule, outcomes)[0].state().learnt()["belief"]
    assert list(beliefs.values()) == pytest.approx(np.divide(fits, sum(fits)))


def test_beliefs_are_uniform_if_nothing_fits():
    rule = LearningRule(["All-C", "Grim"], 1, opponent_machines=["All-C"], beliefs="recent")
    assert shown(rule, [1])[0].state().learnt()["belief"] == {"All-C": 1}


@pytest.mark.parametrize("seed", range(4))
def test_beliefs_and_forgone_payoffs_follow_the_plain_rule(seed):
    draws, payoffs = random.Random(seed), [3, 0, 5, 1]
    machines, rivals = all_machines()[::4], draws.sample(all_machines(3), 30)
    outcomes = draws.choices(range(4), [5, 1, 1, 2], k=12)
    # With no memory and full attention, attractions are the last cluster's forgone payoffs.
    rule = LearningRule(
        machines, 4, decay=0, attention=1, opponent_machines=rivals, beliefs="recent"
    )
    learnt = shown(rule, outcomes)[0].state().learnt()

    fits = [recent_fit(rival, [divmod(each, 2) for each in outcomes]) for rival in rivals]
    beliefs = [Fraction(fit, sum(fit for fit, _ in fits)) for fit, _ in fits]
    forgone = [
        sum(
            belief / len(states) * payoffs[2 * own + other] / 4
            for belief, rival, (_, states) in zip(beliefs, rivals, fits, strict=True)
            for state in states
            for own, other in play(
                machine, replace(rival, start=state, first_move=rival.outputs[state]), 4
            )
        )
        for machine in machines
    ]
    assert list(learnt["belief"].values()) == pytest.approx(beliefs)
    assert list(learnt["attraction"].values()) == pytest.approx(forgone)


def test_a_setting_that_would_have_no_effect_is_refused():
    with pytest.raises(ValueError, match="belief_sensitivity"):
        LearningRule(beliefs="recent", belief_sensitivity=2)
