import axelrod as axl
import numpy as np
import pytest
from hypothesis import given

import axelrod_ewa as ewa
from axelrod_ewa.games import as_payoffs
from axelrod_ewa.strategies.entries import as_player
from tests.bridge.fields import as_players
from tests.generators import games


@pytest.mark.parametrize(
    ("game", "name", "rpst"),
    [
        (ewa.PrisonersDilemma(), "prisoners-dilemma", (3, 2, 1, 4)),
        (ewa.BattleOfTheSexes(), "battle-of-the-sexes", (1, 1, 4, 2)),
        (ewa.StagHunt(), "stag-hunt", (3, 1, 0, 2)),
        (ewa.Chicken(), "chicken", (3, 0, 1, 4)),
        (axl.Game(), "axelrod", (3, 1, 0, 5)),
    ],
)
def test_named_games(game, name, rpst):
    assert isinstance(game, axl.Game)
    assert (game.RPST(), as_payoffs(game).name) == (rpst, name)


@given(games())
def test_any_payoffs_survive_the_trip_through_axelrod(payoffs):
    game = ewa.axelrod_game(payoffs)
    assert as_payoffs(game) == payoffs
    assert game.score((axl.Action.C, axl.Action.D)) == (payoffs.row[0][1], payoffs.column[0][1])


def test_larger_games_are_refused():
    with pytest.raises(ValueError, match="2×2"):
        as_payoffs(axl.AsymmetricGame(np.eye(3), np.eye(3)))


def test_built_ins_are_found_however_they_are_spelled():
    assert {type(as_player(name)) for name in ("tit-for-tat", "Tit For Tat")} == {axl.TitForTat}
    assert len(as_players(["classics", "TitForTat"])) == 9
    assert [
        type(as_player(f"axelrod:{each.__name__}")) for each in axl.all_strategies
    ] == axl.all_strategies
    with pytest.raises(ValueError, match="did you mean 'Grudger'"):
        as_player("Gruger")
