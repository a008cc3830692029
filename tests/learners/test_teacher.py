import numpy as np
import pytest

import axelrod_ewa as ewa
from axelrod_ewa.games import MIRRORED, as_payoffs
from axelrod_ewa.learners.scaled_game import ScaledGame
from axelrod_ewa.learners.teacher import planning
from axelrod_ewa.learners.teacher.convention import fair_target
from axelrod_ewa.learners.teacher.families import library
from axelrod_ewa.learners.teacher.reasoning import COPY, FIXED, HABITS, LEARNER, RESTLESSNESS, TURN
from tests.agents.playing import shown
from tests.oracles import teacher as oracle

TEACHER = ewa.BayesianTeaching()
OUTCOMES = np.random.default_rng(0).choice(4, 30, p=[0.5, 0.1, 0.2, 0.2]).tolist()
LOPSIDED = ewa.Payoffs([[1, 4], [3, 2]], [[2, 1], [3, 7]])


def state_after(outcomes, game="axelrod", **told):
    return shown(TEACHER, outcomes, game, **told)[0].state()


def played(game, opponent, pairs=1, teacher=TEACHER, **settings):
    return ewa.simulate(game, teacher, opponent, pairs=pairs, seed=1, **settings)


def test_plans_equal_a_plain_recursion():
    known = state_after([], noise=0.05).known
    models = known.tables
    for state in range(0, len(models.cooperation), 401):
        for plan in (0, 2, 7):
            expected = oracle.advantage(
                lambda state: float(models.cooperation[state]),
                lambda state, outcome: models.successor[outcome, state],
                *(state, known.payoffs, 0.05, TEACHER.discount, planning.HORIZONS[plan]),
            )
            assert models.advantage[plan, state] == pytest.approx(expected, abs=1e-5)


def test_beliefs_about_tables_equal_plain_bayes():
    teacher = state_after(OUTCOMES, noise=0.05)
    weight, forecast, advice = oracle.tables(teacher.known, OUTCOMES)
    assert teacher.state.tables.weight == pytest.approx(weight, rel=1e-5)
    assert (teacher.state.forecast[FIXED], teacher.state.advice[FIXED]) == pytest.approx(
        (forecast, advice), rel=1e-5
    )


def test_habits_equal_plain_counts_and_a_plain_recursion():
    teacher = state_after(OUTCOMES, noise=0.05, length=len(OUTCOMES) + 4)
    tuning, context = teacher.known.tuning, tuple(OUTCOMES[-2:])
    expected = oracle.advantage(
        lambda context: oracle.habit(tuning, OUTCOMES, context),
        lambda context, outcome: (context[1], outcome),
        *(context, teacher.known.payoffs, 0.05, tuning.discount, 4),
    )
    assert teacher.state.forecast[HABITS] == pytest.approx(oracle.habit(tuning, OUTCOMES, context))
    assert teacher.state.advice[HABITS] == pytest.approx(expected)


def test_forecasts_of_a_learner_equal_the_forward_algorithm():
    states = [state_after(OUTCOMES[:turn]) for turn in range(len(OUTCOMES))]
    forecasts = np.array([each.state.forecast[LEARNER] for each in states])
    rates = [each.state.accounts[RESTLESSNESS] for each in states]
    evidence = np.where(np.mod(OUTCOMES, 2), 1 - forecasts, forecasts).prod()
    expected = oracle.learner_evidence(OUTCOMES, rates, states[0].known.error)
    assert evidence / expected == pytest.approx(1)


def test_hypotheses_are_weighed_by_their_forecasts():
    before, after = state_after([0, 0, 0]), state_after([0, 0, 0, 1])
    # The copy's forecast is noted only once the turn has been played.
    forecasts = np.append(before.state.forecast[:COPY], after.state.forecast[COPY])
    posterior = before.state.belief * (1 - forecasts)
    doubt = before.known.tuning.doubt
    assert after.state.belief == pytest.approx(posterior / posterior.sum(), abs=doubt)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_copy_that_it_runs_is_the_teacher_in_the_other_seat(seat):
    outcomes = played(LOPSIDED, TEACHER, turns=40, noise=0.1).outcomes[0]
    views = [outcomes, MIRRORED[outcomes]][:: 1 - 2 * seat]
    own, other = (
        state_after(view.tolist(), LOPSIDED, seat=at, noise=0.1, length=40)
        for view, at in zip(views, (seat, 1 - seat), strict=True)
    )
    assert own.state.belief[COPY] > 0  # so it is still running one
    assert own.state_of_copy.belief.tolist() == other.state.belief.tolist()
    assert own.state_of_copy.advice.tolist() == other.state.advice.tolist()


@pytest.mark.parametrize("alike", [0, 1, 12])
def test_a_copy_that_has_thought_alike_goes_on_as_if_it_had_been_run(alike):
    outcomes = [*([0, 0, 0, 3] * 3)[:alike], 2, 0]
    spared, run = (
        state_after(outcomes, "chicken", noise=0.2, keeps_learning=each) for each in (False, True)
    )
    assert run.state.belief[COPY] > 0
    np.testing.assert_equal(spared.state, run.state)
    np.testing.assert_equal(spared.state_of_copy, run.state_of_copy)


def test_no_copy_is_run_while_the_two_have_made_the_same_moves():
    teacher = state_after([0, 0, 0], "chicken")
    assert (teacher.state.notes[TURN], teacher.state_of_copy.notes[TURN]) == (3, 0)


def test_both_seats_name_the_same_convention():
    for payoffs in np.random.default_rng(0).integers(3, size=(200, 2, 2, 2)):
        game = ewa.Payoffs(*payoffs)
        row, column = (
            fair_target(ScaledGame.of(ewa.MatchAttributes(game, at)), at) for at in (0, 1)
        )
        assert sorted(row) == sorted(MIRRORED[[*column]])


def test_play_ignores_the_payoffs_units():
    other_units = ewa.Payoffs(np.multiply(LOPSIDED.row, 0.007) - 3, np.add(LOPSIDED.column, 1e3))
    usual, rescaled = (
        played(game, 0.3, 3, turns=100, noise=0.05).outcomes for game in (LOPSIDED, other_units)
    )
    assert usual.tolist() == rescaled.tolist()


def test_no_family_favours_c_or_d():
    tables = library()
    moves = np.random.default_rng(0).integers(4, size=12)
    plays = []
    for flip in (0, 3):
        state, chances = tables.start, []
        for outcome in moves:
            chances.append(abs(flip / 3 - tables.cooperation[state]))
            state = tables.successor[state, outcome ^ flip]
        plays.append(sorted(np.column_stack([tables.family, *chances]).round(9).tolist()))
    assert plays[0] == plays[1]


def test_two_teachers_take_turns_or_cooperate():
    for game in ("battle-of-the-sexes", "chicken"):
        assert played(game, TEACHER, 4, turns=400).final_payoffs(200).min() > 2.9


@pytest.mark.parametrize(
    ("game", "rule", "least"),
    [
        ("chicken", ewa.LearningRule.actions(), 3.7),
        ("chicken", ewa.LearningRule(), 3),
        ("prisoners-dilemma", ewa.LearningRule(), 2.75),
    ],
)
def test_it_teaches_a_learner(game, rule, least):
    assert played(game, rule, 10).payoffs[:, 0].mean() > least


def test_it_takes_the_last_turn_only_if_it_knows_the_length():
    assert shown(TEACHER, [0, 0], length=3)[1][-1] == 0
    assert shown(TEACHER, [0, 0])[1][-1] == 1


def test_only_curiosity_tests_a_cooperator_before_the_end():
    curious, incurious = (
        played("axelrod", "All-C", turns=100, teacher=ewa.BayesianTeaching(curiosity=each))
        for each in (10, 0)
    )
    assert curious.outcomes[0, :50].any()
    assert not incurious.outcomes[0, :50].any()


@pytest.mark.parametrize("allowance", [0, 3])
def test_an_opponent_who_sees_its_move_cannot_push_it_past_its_allowance(allowance):
    teacher, outcomes = ewa.BayesianTeaching(allowance=allowance), []
    for _ in range(60):
        own = int(shown(teacher, outcomes, "chicken")[1][-1] < 1)
        outcomes.append(2 * own + 1)
    total = as_payoffs("chicken").by_outcome()[outcomes].sum()
    assert 60 - 4 * allowance - 1 <= total < 60


def test_it_intends_the_other_move_where_most_are_flipped():
    assert played("axelrod", "All-D", turns=50, noise=1).payoffs[-1, 0] == 5


def test_it_shows_what_it_believes():
    state = state_after([0, 2, 1, 0, 2, 3, 1, 0, 0, 2, 3, 3, 1, 0])
    learnt = state.learnt()
    assert [sum(each.values()) for each in learnt.values()] == pytest.approx([1, 1, 1])
    assert learnt["machine_if_small"]["Tit-for-Tat"] > 0.9


@pytest.mark.parametrize("setting", [{"discount": 1.5}, {"curiosity": -1}, {"allowance": -1}])
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ewa.BayesianTeaching(**setting)
