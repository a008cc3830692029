import math

import numpy as np
import pytest

from axelrod_ewa import LearningRule, Payoffs, all_machines, simulate


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"machines": []}, "number of machines"),
        ({"machines": "Grim"}, "list of machines"),
        ({"machines": ["Grimm"]}, "did you mean 'Grim'"),
        ({"cluster_length": 0}, "cluster_length"),
        ({"cluster_length": 2.5}, "whole number"),
        ({"cluster_length": (5, 2)}, "longest"),
        ({"cluster_length": (1, 2, 3)}, "pair"),
        ({"sensitivity": -1}, "sensitivity"),
        ({"sensitivity": math.nan}, "sensitivity"),
        ({"initial_attractions": [1, 2]}, "2 numbers for 26 machines"),
        ({"initial_attractions": math.inf}, "initial_attractions"),
        ({"initial_experience": -1}, "initial_experience"),
        ({"decay": 1.5}, "decay"),
        ({"scaled_sensitivity": -1}, "scaled_sensitivity"),
        ({"sensitivity": 1, "scaled_sensitivity": 1}, "set the other to None"),
        ({"payoff_units": "cents"}, "adapted, literal"),
        ({"belief_sensitivity": None}, "belief_sensitivity"),
        ({"choice": "softmax"}, "logit, proportional"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        LearningRule(**settings)


def test_proportional_choice_refuses_what_is_below_the_baseline():
    with pytest.raises(ValueError, match="0 or more"):
        simulate(Payoffs([[-1, 0], [0, 1]]), choice="proportional", payoff_units="literal")
    with pytest.raises(ValueError, match="of 9 or more"):
        simulate("12,10,13,11", choice="proportional", initial_attractions=1.5)


def test_too_many_forgone_payoffs_are_refused():
    with pytest.raises(ValueError, match="too many forgone payoffs"):
        simulate("prisoners-dilemma", rule=LearningRule(all_machines(3), cluster_length=(1, 500)))


def test_rules_are_values():
    assert LearningRule(all_machines(2), 20) == LearningRule()
    assert len({LearningRule(all_machines(2), 20), LearningRule()}) == 1


def test_different_rules_print_differently_and_briefly():
    large = all_machines(3)
    attractions = np.ones(len(large))
    changed = attractions + (np.arange(len(large)) == 500)
    rules = [
        LearningRule(),
        LearningRule(sensitivity=5.0000001),
        LearningRule(large),
        LearningRule(large[::-1]),
        LearningRule(large, initial_attractions=attractions),
        LearningRule(large, initial_attractions=changed),
    ]
    assert len({repr(rule) for rule in rules}) == len(rules)
    assert max(len(repr(rule)) for rule in rules) < 110
