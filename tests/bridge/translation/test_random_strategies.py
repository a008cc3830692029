"""Strategies written at random must make Python's moves, with Python's numbers and errors."""

import pytest

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.seating.compiled_player import CompiledPlayer
from tests.bridge.translation.random_strategies import HEAD, strategy_source
from tests.bridge.translation.replaying import module_of, turns_alike
from tests.oracles.axelrod_tournament import differences, play_both

COUNT, TURNS = 150, 30


@pytest.fixture(scope="module")
def players(tmp_path_factory):
    source = HEAD + "".join(strategy_source(f"Strategy{seed}", seed) for seed in range(COUNT))
    module = module_of(source, tmp_path_factory.mktemp("random"), "random_strategies")
    return [getattr(module, f"Strategy{seed}")() for seed in range(COUNT)]


def test_each_compiles_and_plays_as_python_does(players):
    settings, whole_matches, tables = AxelrodSettings(turns=TURNS, noise=0.1), 0, 0
    for player in players:
        compiled = CompiledPlayer(player, settings)
        assert not compiled.version.reason
        program = compiled.seated(compiled.version, links={})
        cells = compiled.version.translated.attribute_cells
        played = [turns_alike(player, program, settings, seed, cells) for seed in range(3)]
        whole_matches += played == [TURNS] * 3
        if compiled.version.table_for_play(TURNS):
            tables += 1
            assert turns_alike(player, compiled.seated(compiled.version), settings, 3) == TURNS
    # Giving up is always right, so without these the test could pass on nothing.
    assert whole_matches > 0.95 * COUNT
    assert tables > 0.1 * COUNT


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_their_matches_are_axelrods_through_every_repetition(players):
    compared = 0
    for at in range(0, 60, 2):
        match = {"turns": 12, "noise": 0.1, "repetitions": 3, "edges": [(0, 1)], "seed": at}
        try:
            results = play_both(players[at : at + 2], **match)
        except (ArithmeticError, LookupError, ValueError):  # The other test compares errors.
            continue
        assert differences(*results) == []
        compared += 1
    assert compared > 10
