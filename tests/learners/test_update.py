import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from axelrod_ewa import LearningRule, Payoffs, all_machines, named_machine
from axelrod_ewa.games import as_payoffs
from axelrod_ewa.learners.ewa.choice import choice_probabilities, new_odds, weigh
from axelrod_ewa.learners.ewa.inferences import draw_inference, new_inferences
from axelrod_ewa.learners.ewa.model import build_model
from axelrod_ewa.learners.ewa.update import new_learners, update
from tests.generators import games, machines
from tests.oracles.ewa import ActionLearner, PlainLearner, play


class Driven:
    """The kernels, told which machine was played and what happened."""

    def __init__(self, rule, game, seat=0):
        self.model = build_model(rule, as_payoffs(game), seat)
        self.lane, self.inference = new_learners(self.model, 1), new_inferences(self.model, 1)

    def learn(self, played, history):
        outcomes = np.array([2 * own + other for own, other in history], np.uint8)
        self.lane.played[0] = played
        draw_inference(self.model, outcomes, self.inference, 0)
        update(self.model.settings, self.lane, self.inference, np.zeros(1, np.uint32))
        return (self.lane.attractions[:, 0] + self.model.baseline).tolist()

    def probabilities(self):
        return choice_probabilities(self.model.settings, self.lane)[:, 0].tolist()


def close(values):
    return pytest.approx([float(value) for value in values], abs=1e-12, rel=0)


def test_three_clusters_worked_in_fractions():
    four = [named_machine(name) for name in ("All-C", "All-D", "Tit-for-Tat", "Grim")]
    learner = Driven(LearningRule(four), "prisoners-dilemma")
    for own, other in ((2, 1), (1, 3), (3, 2)):
        attractions = learner.learn(own, play(four[own], four[other], 20))
    assert attractions == close([879 / 436, 8701 / 6540, 10649 / 4360, 10649 / 4360])
    assert learner.lane.experience.tolist() == close([109 / 32])
    assert learner.probabilities() == close(
        [0.055885081720, 0.001813326336, 0.471150795972, 0.471150795972]
    )


@pytest.mark.parametrize("player", ["player1", "player2"])
@pytest.mark.parametrize("machine_set", ["four_automata", "all26"])
def test_traces_of_an_independent_implementation(shared, machine_set, player):
    reference = json.loads((shared / "reference/ewa.json").read_text())
    by_code = {code: named_machine(int(n)) for n, code in reference["numbering"].items()}
    steps = reference["trace"][machine_set][player]
    codes = list(steps[0]["attractions"])
    learner = Driven(LearningRule([by_code[code] for code in codes]), "prisoners-dilemma")
    for step in steps:
        history = play(by_code[step["played"]], by_code[step["opponent"]], 20)
        attractions = learner.learn(codes.index(step["played"]), history)
        assert attractions == close(Fraction(step["attractions"][code][0]) for code in codes)
        assert learner.inference.forgone[0].tolist() == close(
            Fraction(step["E"][c][0]) for c in codes
        )
        assert learner.lane.experience.tolist() == close([Fraction(step["N"][0])])
        assert learner.probabilities() == close(step["choice_probabilities"][c] for c in codes)
        believed = {codes[index] for index in learner.inference.beliefs[0].nonzero()[0]}
        assert believed == set(step["belief_uniform_over"])


@st.composite
def rules(draw):
    forgone = draw(st.sampled_from(["cluster", "long-run"]))
    machine = st.sampled_from(all_machines()) if forgone == "long-run" else machines(3)
    own = draw(st.lists(machine, min_size=1, max_size=4))
    fixed = st.sampled_from([None, None, 0, 0.25, 1])
    attention = draw(fixed)
    return LearningRule(
        machines=own,
        opponent_machines=draw(st.none() | st.lists(machine, min_size=1, max_size=4)),
        cluster_length=(2, 6),
        sensitivity=draw(st.sampled_from([None, 0, 1, 5, 1e6, math.inf])),
        initial_attractions=draw(
            st.sampled_from([None, [draw(st.integers(0, 8)) / 2 for _ in own]])
        ),
        initial_experience=draw(st.sampled_from([0, 1, 2.5])),
        decay=draw(fixed),
        attention=attention,
        belief_sensitivity=draw(st.sampled_from([math.inf, math.inf, 0, 1.5])),
        forgone=forgone,
        unattended=draw(st.sampled_from(["decay", "keep"])),
        payoff_units=draw(st.sampled_from(["adapted", "literal"])),
    )


clusters = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=2, max_size=6)


@given(rules(), games(), st.integers(0, 1), st.lists(clusters, min_size=1, max_size=5), st.data())
def test_every_setting_agrees_with_the_plain_rule(rule, game, seat, histories, data):
    fast, plain = Driven(rule, game, seat), PlainLearner(rule, game.by_outcome(seat).tolist())
    for history in histories:
        played = data.draw(st.integers(0, len(rule.machines) - 1))
        plain.learn(played, history)
        assert fast.learn(played, history) == close(plain.attractions)
        assert fast.probabilities() == pytest.approx(plain.probabilities(), abs=1e-8)


def test_proportional_choice_follows_attractions():
    learner = Driven(LearningRule.actions(choice="proportional"), "chicken")
    assert learner.learn(0, [(0, 0)]) == [2.25, 2.75]
    assert learner.probabilities() == close([0.45, 0.55])
    nothing = LearningRule.actions(choice="proportional", initial_attractions=0)
    assert Driven(nothing, "chicken").probabilities() == [0.5, 0.5]


@given(games(), st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), max_size=40))
def test_the_action_model_is_a_special_case(game, turns):
    nested = Driven(LearningRule.actions(payoff_units="literal"), game)
    separate = ActionLearner(game.by_outcome())
    for own, other in turns:
        separate.learn(own, other)
        assert nested.learn(own, [(own, other)]) == close(separate.attractions)


def test_named_special_cases():
    reinforcement = Driven(LearningRule.averaged_reinforcement(cluster_length=1), "chicken")
    assert reinforcement.learn(0, [(0, 0)])[:2] == [2.25, 0.75]
    fictitious = Driven(LearningRule.fictitious_play(0.5, cluster_length=1), "chicken")
    assert fictitious.learn(1, [(1, 0)])[:2] == close([2.5, 19 / 6])


def test_rescaled_payoffs_tie_as_whole_ones_do():
    rule = LearningRule(initial_attractions=0, payoff_units="literal")
    game, scales = np.array([[3, 1], [4, 2]]), np.array([1, 0.1, 1 / 3, 1e-9, 7e11])
    for own, machine in enumerate(rule.machines):
        learners = [Driven(rule, Payoffs(game * scale)) for scale in scales]
        histories = [play(machine, other, 20) for other in rule.machines]
        found = np.array([[each.learn(own, moves) for moves in histories] for each in learners])
        np.testing.assert_allclose(found, np.multiply.outer(scales, found[0]), rtol=1e-9)


def test_single_precision_odds_are_right_to_a_millionth():
    model = build_model(LearningRule(), as_payoffs("chicken"), 0)
    learners = new_learners(model, 1000)
    spreads = np.geomspace(1e-3, 1e4, 1000)
    learners.attractions[:] = np.random.default_rng(1).normal(size=(26, 1000)) * spreads
    odds = new_odds(learners, np.float32)
    weigh(model.settings, learners.attractions, odds)
    exact = choice_probabilities(model.settings, learners)
    assert abs(odds.weights / odds.totals - exact).max() < 1e-6
