import math
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import axelrod as axl
import numpy as np
import pytest
from matplotlib.figure import Figure

import axelrod_ewa as ewa
from axelrod_ewa.strategies.learner_names import our_agents
from tests.oracles.axelrod_tournament import differences, play_both

C, D = axl.Action.C, axl.Action.D


class Wary(ewa.Agent):
    """A user's rule, with its own random draws and with state for one match and for all."""

    def setup(self, match):
        self.trust, self.matches, self.last = 0.9, 0, 0

    def reset(self):
        self.last = 0

    def act(self):
        return self.trust * (1 - 0.5 * self.last) / (1 + 0.1 * self.matches)

    def observe(self, own, other):
        self.trust += 0.3 * self.random() * (1 - other - self.trust)
        self.last = other

    def finish(self):
        self.matches += 1


AGENTS = [
    ewa.LearningRule(cluster_length=(3, 9)),
    ewa.LearningRule(cluster_length=5, beliefs="recent"),
    ewa.LearningRule.actions(),
    *(kind() for kind in our_agents().values()),
    Wary(),
]


@pytest.mark.parametrize("agent", AGENTS, ids=repr)
def test_every_agent_meets_the_contract(agent):
    ewa.check_agent(agent)


def test_the_contract_catches_a_breach():
    class Lost(Wary):
        def setup(self, match):
            super().setup(match)
            self.trust = math.inf

        def act(self):
            return 0.5

    with pytest.raises(AssertionError, match=r"Lost lets self\.trust become NaN"):
        ewa.check_agent(Lost())


@pytest.mark.parametrize("settings", [{"turns": 30}, {"prob_end": 0.1, "noise": 0.1}], ids=str)
def test_a_tournament_of_every_kind_equals_axelrods(settings):
    veteran = Wary().player(keeps_learning=True)
    axl.Match((veteran, axl.Defector()), turns=9, seed=1).play()
    players = [agent.player() for agent in AGENTS]
    players += [veteran, ewa.EWALite(keeps_learning=True), axl.GTFT(), axl.DBS(tree_depth=1)]
    ours, theirs = play_both(players, game=ewa.Chicken(), repetitions=3, seed=1, **settings)
    assert differences(ours, theirs) == []
    assert list(ours.not_compiled) == [str(players[-1])]


@pytest.mark.parametrize(
    "player", [*(each.player() for each in AGENTS), axl.GTFT(), axl.ForgetfulFoolMeOnce()], ids=str
)
def test_simulate_agrees_with_axelrods_matches(player):
    opponent, settings = ewa.EWALite(cluster_length=(3, 9)), {"turns": 40, "noise": 0.05}
    match, scores = axl.Match((opponent, player), game=ewa.StagHunt(), seed=1, **settings), []
    for _ in range(200):
        match.play()
        scores.append(match.final_score_per_turn())
    run = ewa.simulate(
        "stag-hunt", opponent, player, pairs=1000, shared_clock=False, seed=1, **settings
    )
    error = np.std(scores, axis=0) * (1 / 200 + 1 / 1000) ** 0.5
    assert (abs(run.payoffs.mean(axis=0) - np.mean(scores, axis=0)) < 4 * error).all()


def test_a_fixed_strategy_does_not_restart_with_the_learners_clusters():
    for grudger in (axl.Grudger(), "Grim"):
        run = ewa.simulate("prisoners-dilemma", ewa.LearningRule(), grudger, pairs=2000, seed=1)
        assert run.final_payoffs()[:, 0].mean() == pytest.approx(2.15, abs=0.04)


def test_a_player_in_python_makes_axelrods_moves():
    players = axl.MEM2(), type("Mine", (axl.Pi,), {})()
    moves = [2 * a.value + b.value for a, b in axl.Match(players, turns=70).play()]
    assert ewa.simulate("axelrod", *players, pairs=3, turns=70).outcomes.tolist() == [moves] * 3
    plays = ewa.simulate("axelrod", *players, pairs=2, supergames=[70, 5]).to_plays()
    first = [
        2 * (a == "D") + (b == "D") for a, b in plays[["action", "other_action"]].to_numpy()[:75]
    ]
    assert first == moves + moves[:5]


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_in_python_stops_the_simulation(error):
    class Fails(axl.Player):
        def strategy(self, opponent):
            if len(self.history) == 30:
                raise error
            return C

    with pytest.raises(error):
        ewa.simulate("axelrod", "All-C", Fails(), pairs=3, turns=50)


def test_a_failing_rule_is_named_by_the_tournament_and_the_player():
    class Eager(Wary):
        def act(self):
            return 1.0 + self.last

    for tournament in (ewa.Tournament, axl.Tournament):
        with pytest.raises(
            ValueError, match=r"Eager\.act must return a chance of C from 0 to 1, not 2"
        ):
            tournament([axl.Defector(), Eager().player()], seed=1).play(progress_bar=False)


def test_a_subclass_that_replaces_no_method_compiles():
    class Renamed(ewa.EWALite):
        name = "Mine"

    result = ewa.Tournament([Renamed(), axl.TitForTat()], turns=5).play(progress_bar=False)
    assert not result.not_compiled


def test_a_veteran_learns_from_short_matches_and_keeps_its_beliefs():
    veteran = ewa.EWALite(keeps_learning=True, decay=1)
    for seed in range(12):
        axl.Match((veteran, axl.Defector()), turns=4, seed=seed).play()
    for each in (veteran, veteran.clone()):
        assert each.experience == 13
        assert each.to_frame().cumulative_belief.idxmax() == "All-D"
    axl.Match((veteran, axl.Defector()), turns=7, game=ewa.Chicken(), seed=1).play()
    assert veteran.experience == 14
    first_moves = ewa.simulate("axelrod", veteran, "All-C", turns=1, seed=1).outcome_shares[0]
    opens_with_d = [machine.first_move for machine in veteran.rule.machines]
    assert first_moves[2] == pytest.approx(veteran.choice_probabilities @ opens_with_d, abs=0.08)


def test_the_course_of_learning_is_what_shorter_matches_end_with():
    def after(turns):
        learner = ewa.EWALite(cluster_length=5)
        axl.Match((learner, axl.Random()), turns=turns, noise=0.1, seed=1).play()
        return learner

    course = after(32).over_time()
    assert course.turn.unique().tolist() == [0, 5, 10, 15, 20, 25, 30, 32]
    for turns in (5, 20, 32):
        rows = course[course.turn == turns]
        assert rows.value.tolist() == after(turns).to_frame().T.to_numpy().ravel().tolist()
    assert len(after(32).plot(Figure()).axes) == 4
    with pytest.raises(ValueError, match="has not played"):
        ewa.EWALite().over_time()


def test_our_q_learner_defects_against_cooperators():
    match = axl.Match((ewa.QLearner(), axl.Cooperator()), seed=1)
    match.play()
    assert match.normalised_cooperation()[0] < 0.1
    assert str(ewa.QLearner(memory=2)) == str(ewa.QLearning(2).player()) == "Q-learner: memory=2"


def test_agents_play_alike_in_another_process():
    def run(**running):
        result = ewa.Tournament([Wary(), ewa.QLearning(), 0.3], seed=1).play(**running)
        return result.scores, ewa.simulate(
            "chicken", Wary(), "Grim", seed=1, **running
        ).payoffs.tolist()

    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        assert run(executor=pool) == run()


def test_a_sweep_plays_a_player_in_python_only_once():
    moves = []

    class Counted(axl.Player):
        def strategy(self, opponent):
            moves.append(C)
            return C

    options = {"rule": "All-D", "opponent_rule": Counted(), "pairs": 2, "turns": 5, "seed": 1}
    frame = ewa.sweep(ewa.simulate, {"game": ["axelrod", "chicken"]}, **options)
    assert frame.query("measure == 'row_payoff'")["mean"].tolist() == [5, 4]
    assert len(moves) == 2 * 2 * 5
