"""One way in for a strategy, and one digest, where Axelrod's players are concerned."""

import json

import axelrod as axl
import numpy as np
import pytest
from axelrod.strategy_transformers import FlipTransformer, NoisyTransformer

import axelrod_ewa as ewa
from axelrod_ewa import checks
from axelrod_ewa.bridge.named_players import FIELDS, player_classes
from axelrod_ewa.cli.main import main
from axelrod_ewa.identity.digest import digest
from axelrod_ewa.lab.strategies import candidate_strategies
from axelrod_ewa.machines.named import MACHINES
from axelrod_ewa.strategies.entries import as_player
from axelrod_ewa.strategies.names import NAMESAKES
from axelrod_ewa.strategies.player_names import FIELD_NAMES, names_in_source
from axelrod_ewa.strategies.resolution import as_machine
from tests.bridge.fields import as_players

QUIET = {"progress_bar": False}


def memory_one_payoffs(first, second, turns):
    """Both start with C; each has a chance of C after its own CC, CD, DC and DD."""
    row, column = np.array(first), np.array(second)[[0, 2, 1, 3]]
    moves = np.array(
        [
            [a * b, a * (1 - b), (1 - a) * b, (1 - a) * (1 - b)]
            for a, b in zip(row, column, strict=True)
        ]
    )
    shares = np.mean([np.linalg.matrix_power(moves, turn)[0] for turn in range(turns)], axis=0)
    return shares @ [3, 0, 5, 1], shares @ [3, 5, 0, 1]


def test_axelrods_players_have_exact_payoffs():
    right = memory_one_payoffs([8 / 9, 1 / 2, 1 / 3, 0], [1, 1 / 3, 1, 1 / 3], 200)
    assert ewa.expected_payoffs(axl.ZDExtort2(), axl.GTFT(), turns=200) == pytest.approx(right)
    assert ewa.expected_payoffs("ZD-Extort-2", "GTFT", turns=200) == pytest.approx(right)
    assert ewa.best_response(axl.GTFT()).payoff == pytest.approx(3)
    assert ewa.absorption(axl.Grudger(), axl.Random(0.9)).mean_turn == pytest.approx(11)


def test_a_player_is_told_the_match_that_it_is_in():
    assert ewa.expected_payoffs("Alexei", "All-C", turns=10)[0] == pytest.approx(3.2)
    assert ewa.expected_payoffs("Alexei", "All-C", prob_end=0.5)[0] == pytest.approx(3)
    for game in ("axelrod", "battle-of-the-sexes"):
        players = axl.SecondByGraaskampKatzen(), axl.Cooperator()
        match = axl.Match(players, 14, game=ewa.axelrod_game(game))
        match.play()
        exact = ewa.expected_payoffs(*players, game, turns=14)
        assert exact == pytest.approx(match.final_score_per_turn())


def test_a_table_that_holds_for_a_while_is_not_used_for_ever():
    assert ewa.expected_payoffs("ThueMorse", "All-C", turns=8)[0] == pytest.approx(4)
    with pytest.raises(ValueError, match="Give turns"):
        ewa.expected_payoffs("ThueMorse", "All-C")


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (axl.Inverse(), "whole history. A Tournament can play it"),
        (type("Mine", (axl.Player,), {"strategy": lambda *_: print()})(), "line .*print"),
        ("EWALite", "play it with simulate or in a Tournament"),
        ("classics", "is a field"),
        ("Grimm", "did you mean 'Grim'"),
        ("Grudger:chicken", "no trained machines"),
    ],
)
def test_a_refusal_gives_the_reason_and_what_to_do(strategy, message):
    with pytest.raises(ValueError, match=message):
        ewa.best_response(strategy, turns=20)


def test_the_list_of_namesakes_agrees_with_axelrod():
    ours = {checks.spelling(name): machine for name, machine in MACHINES.items()}
    found = {
        kind.__name__: ewa.Machine.from_player(kind()).distinguishing_moves(ours[spelled])
        for name, kind in player_classes().items()
        if (spelled := checks.spelling(name)) in ours
    }
    assert set(found) == set(NAMESAKES)
    assert {name for name, moves in found.items() if moves} == {"Alternator", "WinStayLoseShift"}
    assert all("*" in moves for moves in found.values() if moves)
    assert as_machine("Pavlov").is_equivalent(as_machine("axelrod:WinStayLoseShift"))


def test_a_fingerprint_refuses_a_shared_name_only_under_noise():
    drawn = ewa.TransitiveFingerprint("Grim", ["Alternator"])
    assert drawn.fingerprint(turns=3, **QUIET).tolist() == [[1, 1, 0]]
    with pytest.raises(ValueError, match="'Grim' is ambiguous"):
        drawn.fingerprint(turns=3, noise=0.1)


def test_the_names_that_are_read_without_importing_axelrod_are_its_own():
    assert {*map(checks.spelling, names_in_source())} == {*map(checks.spelling, player_classes())}
    assert tuple(FIELDS) == FIELD_NAMES


def test_a_name_means_the_same_to_every_command(capsys, tmp_path):
    match = ["--turns", "200", "--noise", "0.05"]
    for name, payoff in (("paper:Alternator", 2.0475), ("axelrod:Alternator", 2.2470)):
        assert main(["inspect", name, "--opponent", name, *match, "--json"]) == 0
        printed = json.loads(capsys.readouterr().out)["match"]["payoff"]
        player = as_player(name)
        assert printed == pytest.approx(payoff, abs=5e-5)
        assert printed == pytest.approx(
            ewa.expected_payoffs(player, player, turns=200, noise=0.05)[0]
        )
    for command in (["inspect"], ["train", "--opponents"], ["tournament"]):
        assert main([*command, "Alternator", *match, "--out", str(tmp_path)]) == 2
        assert "ambiguous" in capsys.readouterr().err


def test_learners_studies_and_estimates_take_players():
    grim = ewa.named_machine("Grim")
    assert ewa.LearningRule([axl.Grudger(), "Grudger"]).machines == (grim, grim)
    assert candidate_strategies([axl.Grudger()]) == {"Grudger": grim}
    study = ewa.sink_study("evolution", [axl.Random(0.75), 0.25], 2, turns=5, seed=1, **QUIET)
    by_player, by_chance = study.pop("expected_fitness").to_numpy().reshape(2, 2).tolist()
    assert by_player == by_chance
    with pytest.raises(ValueError, match="depends on the game"):
        ewa.LearningRule([axl.GTFT()])


def test_a_tournament_takes_any_strategy(tmp_path):
    grim, rule = ewa.named_machine("Grim"), ewa.LearningRule(cluster_length=3)
    grim.save(tmp_path / "grim.json")
    entries = [grim, tmp_path / "grim.json", "Grim", rule, 0.25, "Tit-for-Tat", "ActionEWALite"]
    players = [*[ewa.MachinePlayer(grim)] * 3, ewa.EWALite(rule), axl.Random(0.75)]
    players += [axl.TitForTat(), ewa.ActionEWALite(), *as_players("classics")]
    given, plain = (
        ewa.Tournament(each, turns=9, repetitions=2, seed=1).play(**QUIET)
        for each in ([*entries, "classics"], players)
    )
    assert (given.players, given.scores) == (plain.players, plain.scores)


def test_the_command_enters_a_saved_machine(tmp_path, capsys):
    ewa.Machine.moore("D", [[0, 0]], name="Mine").save(path := tmp_path / "mine.json")
    assert main(["tournament", str(path), "--game", "chicken", "--out", str(tmp_path / "o")]) == 0
    assert "Machine Mine" in capsys.readouterr().out


def test_players_that_print_alike_have_different_digests():
    players = [
        *(axl.GTFT(p) for p in (0.301, 0.304)),
        *(axl.MetaMajority(team=[member]) for member in (axl.Cooperator, axl.Defector)),
        *(NoisyTransformer(noise)(axl.Cooperator)() for noise in (0.1, 0.2)),
        FlipTransformer(name_prefix=None)(axl.Cooperator)(),
        axl.Cooperator(),
    ]
    assert len({digest(player) for player in players} - {None}) == len(players)


def test_every_built_in_has_a_digest_that_play_does_not_change():
    players = [each for each in as_players("short-run") if not isinstance(each, axl.MetaPlayer)]
    players += [ewa.EWALite(), ewa.EvolutionaryFSM(), axl.MetaHunter()]
    before = [digest(player) for player in players]
    for player in players:
        axl.Match((player, axl.Alternator()), turns=4, seed=1).play()
    assert [digest(player) for player in players] == before
    assert len(set(before) - {None}) == len(players)
