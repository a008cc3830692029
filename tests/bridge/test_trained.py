import json
import pickle
import shutil
from dataclasses import replace

import axelrod as axl
import numpy as np
import pytest

import axelrod_ewa as ewa
from axelrod_ewa.cli.main import main
from axelrod_ewa.games import NAMED_GAMES
from axelrod_ewa.runs.files import load_work, save_work
from axelrod_ewa.training import job as training_job
from axelrod_ewa.training.field import Field
from axelrod_ewa.training.genomes import genome_of
from axelrod_ewa.training.opponents import as_opponents
from tests.training.jobs import task_of

C, D = axl.Action.C, axl.Action.D
QUICK = {"steps": 4, "seed": 1, "progress_bar": False}


class Handshaker(axl.Player):
    """A user's class, never compiled: a pushover for whoever opens with D, C."""

    name = "Handshaker"
    classifier = axl.Player.classifier | {"stochastic": False}

    def strategy(self, opponent):
        np.cumsum([0])  # which keeps it in Python
        return C if len(self.history) < 2 or opponent.history[:2] == [D, C] else D


def in_axelrod(player, opponent, **match):
    match = axl.Match((player.clone(), opponent.clone()), **{"turns": 200, **match})
    match.play()
    return match.final_score_per_turn()[0]


@pytest.mark.parametrize(
    ("trainer", "options"),
    [
        (ewa.EvolutionaryFSM, {}),
        (ewa.EvolutionaryFSM, {"kind": "moore", "crossover": True}),
        (ewa.ReinforcementFSM, {}),
        (ewa.ReinforcementFSM, {"method": "thesis"}),
    ],
)
def test_a_machine_scores_in_axelrod_what_its_trainer_reported(trainer, options):
    player = trainer.train(axl.TitForTat(), game=ewa.Chicken(), **options, **QUICK)
    assert type(player) is trainer
    played = in_axelrod(player, axl.TitForTat(), game=ewa.Chicken())
    assert player.training["score"] == pytest.approx(played)
    assert player.training["standard_error"] == 0


def test_it_learns_the_secret_of_an_opponent_that_does_not_compile():
    player = ewa.EvolutionaryFSM.train([Handshaker(), "Defector"], turns=30, **QUICK)
    played = in_axelrod(player, Handshaker(), turns=30)
    assert player.training["scores"][0] == pytest.approx(played)
    assert played == pytest.approx((5 + 3 + 28 * 5) / 30)


class Reader(Handshaker):
    """A pushover for a machine of two states, which it can tell only by looking inside."""

    def strategy(self, opponent):
        return C if opponent.machine.n_states == 2 and opponent.history[-1:] != [C] else D


class Copyist(Handshaker):
    """It plays by the state that its opponent is in, and so by who has moved first."""

    def strategy(self, opponent):
        np.cumsum([0])
        return C if opponent.fsm.state == opponent.initial_state else D


@pytest.mark.parametrize("seat", ["row", "column"])
@pytest.mark.parametrize("kind", [Handshaker, Reader, Copyist])
def test_the_search_plays_an_opponent_in_python_as_axelrod_does(kind, seat):
    task = replace(task_of(seat=seat, turns=9), moore=True)
    field = Field(task, as_opponents([(kind(), 1)], task, progress_bar=False), 1)
    sample = field.sample(np.uint64(1))
    for name in ("Bully", "All-D", "Tit-for-Tat"):
        machine = ewa.named_machine(name)
        match = axl.Match((ewa.MachinePlayer(machine), kind())[:: 1 - 2 * task.seat], turns=9)
        match.play()
        fitness = sample.fitness(genome_of(machine, task.width))
        assert task.objective_of(fitness) == pytest.approx(match.final_score_per_turn()[task.seat])


def test_an_error_in_python_stops_the_run():
    class Broken(Handshaker):
        def strategy(self, opponent):
            return 1 / 0 if opponent.history == [D, C, D, C] else super().strategy(opponent)

    with pytest.raises(ZeroDivisionError):
        ewa.EvolutionaryFSM.train(Broken(), turns=6, **QUICK)


def test_slow_opponents_are_left_to_the_validation_unless_they_weigh_the_most():
    class Slow(Handshaker):
        classifier = Handshaker.classifier | {"long_run_time": True}

    task = task_of(turns=4)
    for weight, searched in ((0.5, 1), (2, 2)):
        opponents = as_opponents([(Slow(), weight), (axl.Grudger(), 1)], task, progress_bar=False)
        assert len(Field(task, opponents, 1).for_search().opponents) == searched


def test_a_noisy_score_agrees_with_axelrod_within_its_error():
    player = ewa.EvolutionaryFSM.train(
        Handshaker(), turns=20, noise=0.1, states=4, **QUICK | {"steps": 1}
    )
    played = [in_axelrod(player, Handshaker(), turns=20, noise=0.1, seed=s) for s in range(400)]
    error = player.training["standard_error"]
    assert error == pytest.approx(np.std(played) / np.sqrt(200), rel=0.3)
    assert player.training["score"] == pytest.approx(np.mean(played), abs=4 * error)


def test_held_out_opponents_are_scored_and_never_trained_against():
    player = ewa.EvolutionaryFSM.train(["Cooperator", "Grudger"], held_out="Grudger", **QUICK)
    assert player.machine == ewa.EvolutionaryFSM.train("Cooperator", **QUICK).machine
    assert player.training["opponents"] == ["Cooperator"]
    assert player.training["held_out_score"] == pytest.approx(in_axelrod(player, axl.Grudger()))


def test_a_run_against_an_opponent_in_python_resumes_exactly(tmp_path):
    def train(steps, **running):
        options = {**QUICK, "turns": 8, "steps": steps, **running}
        return ewa.EvolutionaryFSM.train([Handshaker(), axl.Inverse()], **options)

    train(1, checkpoint=tmp_path)
    assert train(2, checkpoint=tmp_path).training == train(2, workers=1).training
    with pytest.raises(ValueError, match="noise was 0"):
        train(5, checkpoint=tmp_path, noise=0.1)


def test_a_checkpoint_that_may_have_played_imitations_is_refused_untouched(tmp_path):
    options = {**QUICK, "turns": 10, "steps": 1, "checkpoint": tmp_path}
    ewa.EvolutionaryFSM.train(Handshaker(), **options)
    state = load_work(tmp_path / "search.npz", "search")
    del state["turn_costs"]
    save_work(tmp_path / "search.npz", "search", state)
    shutil.rmtree(tmp_path / "opponents")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(ValueError, match="in another way"):
        ewa.EvolutionaryFSM.train(Handshaker(), **options)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_the_copy_and_the_best_response_go_by_name(tmp_path):
    options = {**QUICK, "turns": 20, "held_out": "own-copy", "checkpoint": tmp_path}
    player = ewa.EvolutionaryFSM.train(["Defector", "own-best-response", "own-copy"], **options)
    assert player.training["opponents"] == ["Defector", "own-best-response"]
    responder = ewa.MachinePlayer(ewa.best_response(player, turns=20).machine)
    assert player.training["scores"][1] == pytest.approx(in_axelrod(player, responder, turns=20))
    assert player.training["held_out_score"] == pytest.approx(in_axelrod(player, player, turns=20))
    with pytest.raises(ValueError, match="needs fixed opponents"):
        ewa.ReinforcementFSM.train("own-copy", method="thesis")


def test_a_machine_is_explained_against_any_players():
    player = ewa.EvolutionaryFSM()
    explanation = player.machine.explain([Handshaker(), "Grudger"], turns=30, progress_bar=False)
    played = [in_axelrod(player, each, turns=30) for each in (Handshaker(), axl.Grudger())]
    assert explanation.field_payoff == pytest.approx(np.mean(played))
    assert explanation.best_response_moves.startswith("DCDDCDDD")
    with pytest.raises(ValueError, match="at least one opponent"):
        player.machine.explain([])


def test_a_field_leaves_out_those_that_cannot_play():
    with pytest.warns(UserWarning, match="ZD-Extort-2"):
        job = training_job.TrainingJob("short-run", method="evolution", game="battle-of-the-sexes")
    assert 200 < len(job.opponents) < len(axl.short_run_time_strategies)


@pytest.mark.parametrize(
    ("opponents", "options", "message"),
    [
        ([], {}, "needs an opponent"),
        ("Grudger", {"held_out": [axl.Grudger()]}, "not held out"),
        ("Grudgr", {}, "did you mean 'Grudger'"),
        ([axl.Grudger], {}, "is a class"),
        ({"Grudger": 2}, {}, "not a dict"),
        ([axl.ZDExtort2()], {"game": "battle-of-the-sexes"}, "cannot play"),
        ("Grudger", {"weights": [1, 2]}, "2 numbers for 1"),
        ("Grudger", {"weights": [-1]}, "each weight"),
        ("Grudger", {"weights": [0]}, "some weight"),
        ("Grudger", {"states": 10**6}, "states must be"),
        ("Grudger", {"turns": 0}, "turns must be"),
        ("Grudger", {"noise": float("nan")}, "noise must be"),
        ("Grudger", {"seconds": -1}, "seconds must be"),
        ("Grudger", {"objective": "wins"}, "unknown objective"),
        ("Grudger", {"game": "3,0,0,2,2,0,0,3"}, "seat"),
        ("Grudger", {"crossover": True, "population": 1}, "population must be"),
        ("Grudger", {"generations": 5}, "generations"),
        ("Grudger", {"step": 5}, "unexpected keyword argument 'step'"),
        ("Grudger", {"method": "thesis"}, "unexpected keyword argument 'method'"),
    ],
)
def test_bad_input_is_named(opponents, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ewa.EvolutionaryFSM.train(opponents, **options)


def shipped(game):
    return [
        ewa.EvolutionaryFSM.pretrained(game),
        ewa.ReinforcementFSM.pretrained(game),
        ewa.ReinforcementFSM.pretrained(game, method="thesis"),
    ]


@pytest.mark.parametrize("game", NAMED_GAMES)
def test_shipped_machines_score_what_their_files_record(game):
    for player in shipped(ewa.axelrod_game(game)):
        record = player.training
        assert record["game"] == game
        recorded = record["scores"][record["opponents"].index("Tit For 2 Tats")]
        played = in_axelrod(player, axl.TitFor2Tats(), game=ewa.axelrod_game(game))
        assert played == pytest.approx(recorded)


def test_the_robust_champion_gives_little_away_and_scores_what_it_records():
    player = ewa.EvolutionaryFSM.pretrained("axelrod-robust")
    assert ewa.best_response(player, turns=200).payoff == pytest.approx(3.025)
    recorded = dict(zip(player.training["opponents"], player.training["scores"], strict=True))
    for opponent in (axl.Bully(), axl.HardGoByMajority(), axl.EvolvedANN()):
        assert in_axelrod(player, opponent) == pytest.approx(recorded[str(opponent)])
    assert in_axelrod(player, player) == recorded["own-copy"] == 3


def test_shipped_players_are_distinct_and_survive_cloning():
    players = [each for game in NAMED_GAMES for each in shipped(game)]
    players += map(ewa.EvolutionaryFSM.pretrained, ["axelrod-noisy", "axelrod-robust"])
    assert len({player.name for player in players}) == len(players)
    assert all(each == each.clone() == pickle.loads(pickle.dumps(each)) for each in players)
    assert ewa.EvolutionaryFSM().machine == ewa.EvolutionaryFSM.pretrained("axelrod").machine
    assert ewa.ReinforcementFSM().machine == ewa.ReinforcementFSM.pretrained("axelrod").machine
    with pytest.raises(ValueError, match="no machine is shipped for the game 9,0,5,1"):
        ewa.EvolutionaryFSM.pretrained("9,0,5,1")


def test_the_command_saves_a_machine_and_trains_on(tmp_path, capsys):
    ewa.named_machine("Grim").save(tmp_path / "grim.json")
    command = ["train", "--opponents", "TitFor2Tats", str(tmp_path / "grim.json")]
    command += ["--held-out", "Cooperator", "own-copy", "--out", str(tmp_path / "run")]
    assert main([*command, "--steps", "2"]) == 0
    assert "Held out:" in capsys.readouterr().out
    assert main([*command, "--steps", "3", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert ewa.Machine.load(printed["file"]).training["history"] == printed["history"]
    assert printed["steps"] == 3


def test_ctrl_c_keeps_the_machine(tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(training_job, "measure", interrupt)
    with pytest.warns(UserWarning, match="best machine so far"):
        assert "score" not in ewa.EvolutionaryFSM.train("Cooperator", **QUICK).training
    assert (
        main(["train", "--opponents", "Cooperator", "--steps", "4", "--out", str(tmp_path)]) == 130
    )
    assert ewa.Machine.load(tmp_path / "machine.json").respond("CC") == "DDD"


def test_the_command_claims_no_folder_for_bad_input(tmp_path):
    assert (
        main(["train", "--method", "thesis", "--kind", "mealy", "--out", str(tmp_path / "a")]) == 2
    )
    assert not any(tmp_path.iterdir())
