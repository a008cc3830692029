"""Machines' analysis, held against Axelrod's own players and matches."""

import json

import axelrod as axl
import numpy as np
import pytest
from axelrod.strategy_transformers import DualTransformer
from hypothesis import given

from axelrod_ewa import (
    Machine,
    MachinePlayer,
    Payoffs,
    ReinforcementFSM,
    axelrod_game,
    expected_payoffs,
)
from axelrod_ewa.bridge.players.machine_player import fsm_arguments
from axelrod_ewa.cli.main import main
from tests.generators import machines, moves, random_machine


def moves_against(player, opponent_moves):
    script = axl.MockPlayer(list(axl.action.str_to_actions(opponent_moves)))
    result = axl.Match((player, script), turns=len(opponent_moves) + 1).play()
    return "".join(str(own) for own, _ in result)


@pytest.mark.parametrize(
    "player, stored, minimal",
    [(axl.EvolvedFSM6, 6, 5), (axl.TF3, 8, 6), (axl.SecondByColbert, 11, 8)],
)
def test_built_ins_minimise(player, stored, minimal):
    machine = Machine.from_player(player())
    assert (machine.n_states, machine.minimised().n_states) == (stored, minimal)


def test_evolved_fsm_16_has_one_sink_which_defects():
    machine = Machine.from_player(axl.EvolvedFSM16())
    (sink,) = machine.sinks()
    assert set(machine.replies[sink]) == {1}


@given(machines(), moves(1))
def test_converting_to_a_plain_fsm_player_and_back_never_changes_play(machine, opponent):
    plain = axl.FSMPlayer(*fsm_arguments(machine))
    assert moves_against(plain, opponent) == machine.respond(opponent)
    assert Machine.from_player(plain).respond(opponent) == machine.respond(opponent)


def test_the_dual_is_axelrods():
    opponent = "".join(np.random.default_rng(0).choice(["C", "D"], 60))
    dual = DualTransformer()(axl.EvolvedFSM16)()
    ours = Machine.from_player(axl.EvolvedFSM16()).dual()
    assert ours.respond(opponent) == moves_against(dual, opponent)


@pytest.mark.parametrize(
    "length", [{"turns": 12}, {"prob_end": 0.1}, {"turns": 6, "prob_end": 0.2}], ids=str
)
@pytest.mark.parametrize("random_opponent", [False, True])
def test_exact_payoffs_agree_with_sampled_matches(length, random_opponent):
    game = Payoffs([[3, 0], [5, 1]], [[1, 7], [-2, 4]])
    machine = Machine.mealy("C", ["CDDC", "DDCD"], [[0, 1, 1, 0], [1, 0, 0, 0]])
    opponent = 0.3 if random_opponent else random_machine(6, seed=1)
    other = axl.Random(0.7) if random_opponent else MachinePlayer(opponent)
    players = MachinePlayer(machine), other
    match = axl.Match(players, game=axelrod_game(game), noise=0.1, seed=0, **length)
    exact = np.array(expected_payoffs(machine, opponent, game, noise=0.1, **length))
    surplus = np.array([match.play() and (match.scores() - exact).sum(0) for _ in range(1_000)])
    assert (abs(surplus.mean(axis=0)) < 4 * surplus.std(axis=0) / np.sqrt(len(surplus))).all()


def test_inspect_finds_a_built_in(capsys):
    assert main(["inspect", "TF3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["minimal_states"] == 6


def test_inspect_suggests_the_nearest_name(capsys):
    assert main(["inspect", "EvolvedFSM61"]) == 2
    assert "did you mean" in capsys.readouterr().err


def test_inspect_converts_a_built_in_for_the_match_at_hand(capsys):
    arguments = ["inspect", "BackStabber", "--opponent", "All-C", "--json"]
    assert main([*arguments, "--turns", "10"]) == 0
    match = axl.Match((axl.BackStabber(), axl.Cooperator()), turns=10)
    match.play()
    payoff = json.loads(capsys.readouterr().out)["match"]["payoff"]
    assert payoff == pytest.approx(match.final_score_per_turn()[0])
    assert main(["inspect", "Forgiver", "--opponent", "All-C"]) == 2
    assert "Give turns" in capsys.readouterr().err


def test_inspect_finds_a_shipped_machine(capsys):
    assert main(["inspect", "ReinforcementFSM:chicken", "--json"]) == 0
    shipped = ReinforcementFSM.pretrained("chicken").machine
    assert json.loads(capsys.readouterr().out)["definition"] == shipped.definition()
