import itertools
import random

import axelrod as axl
import numpy as np
import pytest
from axelrod.strategy_transformers import FlipTransformer, InitialTransformer
from hypothesis import given

import axelrod_ewa as ewa
from axelrod_ewa.bridge.compilation import cache
from axelrod_ewa.bridge.conversion import NotCompilable, table_for_match
from axelrod_ewa.bridge.entries import as_players
from axelrod_ewa.match_settings import MatchSettings
from tests.generators import machines

C, D = ACTIONS = axl.Action.C, axl.Action.D


def table_from_player(player, game="axelrod", turns=200, noise=0):
    return table_for_match(player, MatchSettings.of(game, turns, noise=noise))


def live_moves(player, outcomes, **attributes):
    """What the player intends before each of these turns, which are then forced on it."""
    player, opponent, moves = player.clone(), axl.Player(), []
    player.set_match_attributes(length=len(outcomes), **attributes)
    for outcome in outcomes:
        moves.append(player.strategy(opponent).value)
        player.update_history(ACTIONS[outcome // 2], ACTIONS[outcome % 2])
        opponent.update_history(ACTIONS[outcome % 2], ACTIONS[outcome // 2])
    return moves


def table_moves(table, outcomes):
    states = itertools.accumulate(
        outcomes[:-1], lambda at, seen: table.successor[at, seen], initial=0
    )
    return [1 - table.cooperation[state] for state in states]


def test_over_half_of_the_field_compiles_and_plays_as_the_live_players_do():
    draws, compiled = np.random.default_rng(1), 0
    for player in as_players(["short-run"]):
        try:
            table = table_from_player(player, turns=5, noise=0.1)
        except NotCompilable:
            continue
        compiled += 1
        if not axl.Classifiers["stochastic"](player):
            for outcomes in draws.integers(4, size=(4, 5)).tolist():
                assert table_moves(table, outcomes) == live_moves(player, outcomes, noise=0.1)
    assert compiled >= 110


@pytest.mark.parametrize(
    "name",
    ["FirstByDavis", "TrickyCooperator", "Detective", "Capri", "SneakyTitForTat", "Winner12"],
)
def test_a_finite_table_holds_for_any_length(name):
    player = getattr(axl, name)()
    table = table_from_player(player, turns=10**9, noise=0.1)
    for defection in (0.02, 0.5):
        outcomes = (np.random.default_rng(2).random((400, 2)) < defection) @ [2, 1]
        assert table_moves(table, outcomes) == live_moves(player, outcomes)


@pytest.mark.parametrize(
    ("player", "stored", "minimal"),
    [(axl.EvolvedFSM6(), 6, 5), (axl.TF3(), 8, 6), (axl.SecondByColbert(), 11, 8)],
)
def test_fsm_players_keep_their_states(player, stored, minimal):
    machine = ewa.Machine.from_player(player)
    assert (machine.n_states, machine.minimised().n_states) == (stored, minimal)


@given(machines())
def test_a_machine_player_gives_its_machine_back(machine):
    assert ewa.Machine.from_player(ewa.MachinePlayer(machine)) == machine


def test_explored_players_become_the_familiar_machines():
    assert ewa.Machine.from_player(axl.Grudger()) == ewa.named_machine("Grim")
    assert ewa.Machine.from_player(axl.TitForTat()) == ewa.named_machine("Tit-for-Tat")
    assert ewa.Machine.from_player(axl.CyclerCCD()).respond("CDCDC") == "CCDCCD"


def test_a_machine_that_holds_for_one_length_says_so():
    with pytest.warns(UserWarning, match="for 6 turns only"):
        machine = ewa.Machine.from_player(axl.SecondByMikkelson(), turns=6)
    assert machine.respond("DDDDD") == "CCCCDC"
    assert "up to 6 turns" in machine.name


@pytest.mark.parametrize(
    ("player", "reason"),
    [
        (axl.GTFT(), "plays at random"),
        (axl.EvolvedHMM5(), "random numbers"),
        (axl.Michaelos(), "random numbers"),
        (axl.GoByMajority(), "whole history"),
        (axl.GoByMajority20(), "over 12 past moves"),
        (axl.AdaptiveTitForTat(), "100,000 states"),
        (axl.Darwin(), "alters"),
        (axl.MetaHunter(), "histories of its own"),
        (FlipTransformer()(axl.Fortress3)(), "transformed"),
        (InitialTransformer([D], name_prefix=None)(axl.TitForTat)(), "transformed"),
    ],
    ids=str,
)
def test_refusals_give_their_reason(player, reason):
    with pytest.raises(ValueError, match=reason):
        ewa.Machine.from_player(player)


def opted_in(strategy, **members):
    return type("Mine", (axl.Player,), {"compilable": True, "strategy": strategy, **members})


def test_a_users_class_compiles_only_if_it_opts_in_itself():
    mine = opted_in(lambda self, other: D if len(self.history) > 1 and other.defections else C)
    assert ewa.Machine.from_player(mine()).respond("DCC") == "CCDD"
    with pytest.raises(NotCompilable, match="not one of Axelrod's"):
        table_from_player(type("Child", (mine,), {})())


def swallows_errors(self, opponent):
    try:
        return opponent.history[-3]
    except BaseException:
        return C


@pytest.mark.parametrize(
    "strategy",
    [
        swallows_errors,
        lambda self, other: ACTIONS[int(np.sqrt(other.defections)) % 2],
        lambda self, other: ACTIONS[bool(np.any(np.array([other.cooperations]) == 3))],
        lambda self, other: ACTIONS[2.5 < other.defections + 1 <= 4],
        lambda self, other: ACTIONS[self.cooperations == other.defections],
        lambda self, other: ACTIONS[f"{self.defections}" == "2"],
        lambda self, other: ACTIONS[len(self.history) in {1, 4}],
        lambda self, other: ACTIONS[other.history[1:3] == self.history[-3:-1]],
    ],
)
def test_exploration_is_exact_on_every_history(strategy):
    player = opted_in(strategy)()
    table = table_from_player(player, turns=6, noise=0.1)
    for outcomes in itertools.product(range(4), repeat=5):
        assert table_moves(table, (*outcomes, 0)) == live_moves(player, (*outcomes, 0))


def counts_in_class(self, opponent):
    type(self).calls += 1
    return C


def never_forgets(self, opponent):
    self.wronged = getattr(self, "wronged", False) or D in opponent.history
    return ACTIONS[self.wronged]


@pytest.mark.parametrize(
    ("mine", "reason"),
    [
        (opted_in(counts_in_class, calls=0), "state in its class"),
        (opted_in(never_forgets), "'wronged' from one match to the next"),
        (opted_in(lambda *_, coin=random.Random(1): coin.choice(ACTIONS)), "depends on more"),  # noqa: B008
        (opted_in(lambda self, other: ACTIONS[other.name == "Defector"]), "inspects"),
        (opted_in(lambda self, other: None), "no action"),
    ],
)
def test_hidden_state_is_refused(mine, reason):
    with pytest.raises(NotCompilable, match=reason):
        table_from_player(mine(), turns=20)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("AXELROD_EWA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_tables_and_refusals_are_remembered_between_runs(folder, monkeypatch):
    first = table_from_player(axl.Grudger())
    with pytest.raises(NotCompilable):
        table_from_player(axl.GoByMajority())
    cache._held.clear()
    monkeypatch.setattr("axelrod_ewa.bridge.conversion.explore", lambda *_: pytest.fail("explored"))
    np.testing.assert_equal(table_from_player(axl.Grudger(), "chicken", turns=7), first)
    with pytest.raises(NotCompilable, match="whole history"):
        table_from_player(axl.GoByMajority(), "chicken")


def test_the_cache_tells_apart_all_that_a_table_depends_on(folder, monkeypatch):
    histories = np.random.default_rng(3).integers(4, size=(20, 14)).tolist()

    def check(player, turns=14, game="axelrod"):
        table, game = table_from_player(player, game, turns, 0.1), ewa.axelrod_game(game)
        for outcomes in (each[:turns] for each in histories):
            assert table_moves(table, outcomes) == live_moves(player, outcomes, game=game)

    table_from_player(axl.WinStayLoseShift())
    check(axl.WinStayLoseShift())
    for rounds in (2, 3):
        check(axl.FirstByDavis(rounds))
    for turns in (5, 14, 9):
        check(axl.Alexei(), turns)
        check(axl.Forgiver(), turns)
    for game in ("axelrod", "battle-of-the-sexes"):
        check(axl.SecondByGraaskampKatzen(), game=game)
    check(axl.Golden(), 8)
    monkeypatch.setattr(axl.Golden, "ratio", 0.5)
    check(axl.Golden(), 8)
    check(axl.TitForTat())
    monkeypatch.setattr(axl.TitForTat, "strategy", axl.Alternator.strategy)
    check(axl.TitForTat())
    monkeypatch.setattr(axl.TitForTat, "strategy", lambda self, opponent: D)
    with pytest.raises(NotCompilable, match="altered"):
        table_from_player(axl.TitForTat())


def test_a_damaged_or_unwritable_cache_does_no_harm(folder):
    right = table_from_player(axl.Grudger())
    (file,) = folder.iterdir()
    whole, arrays = file.read_bytes(), dict(np.load(file))
    np.savez(file, **arrays | {"successor": arrays["successor"] + 5})
    for damaged in (file.read_bytes(), whole[:200], b""):
        file.write_bytes(damaged)
        cache._held.clear()
        np.testing.assert_equal(table_from_player(axl.Grudger()), right)
    file.unlink(), folder.rmdir(), folder.write_text("not a folder"), cache._held.clear()
    np.testing.assert_equal(table_from_player(axl.Grudger()), right)
