"""Players with names of their own, and the signatures that show their options."""

import ast
import inspect
import pickle
from functools import partial
from typing import get_args, get_type_hints

import axelrod as axl
import cloudpickle
import pytest
from axelrod.strategy_transformers import FlipTransformer

import axelrod_ewa as ewa
from axelrod_ewa.learners.ewa.keywords import LearningKeywords
from axelrod_ewa.strategies.learner_names import our_agents
from axelrod_ewa.tournaments.matches.lazy_pickles import LazyPickle
from axelrod_ewa.training.job import TrainingJob

C, D = axl.Action.C, axl.Action.D
QUIET = {"seed": 1, "progress_bar": False}
ALL_C, ALL_D, GRIM = map(ewa.named_machine, ("All-C", "All-D", "Grim"))
MAKERS = {
    "EWALite": partial(ewa.EWALite, sensitivity=3),
    "ActionEWALite": ewa.ActionEWALite,
    "QLearner": ewa.QLearner,
    "AgentPlayer": partial(ewa.AgentPlayer, ewa.QLearning(), keeps_learning=True),
    "player": ewa.LearningRule().player,
    "MachinePlayer": partial(ewa.MachinePlayer, GRIM),
    "EvolutionaryFSM": ewa.EvolutionaryFSM,
    "pretrained": partial(ewa.ReinforcementFSM.pretrained, "chicken"),
    "train": partial(ewa.EvolutionaryFSM.train, "Defector", steps=1, **QUIET),
    "flipped learner": FlipTransformer()(ewa.EWALite),
    "flipped machine": partial(FlipTransformer()(ewa.MachinePlayer), GRIM),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_name_lasts_and_changes_no_move(make):
    player = make(name="Ada")
    moves = [axl.Match((each, axl.Random()), 30, seed=1).play() for each in (player, make())]
    assert moves[0] == moves[1]
    player.reset()
    sent = pickle.loads(pickle.dumps(LazyPickle(player))).load()
    pickled = pickle.loads(cloudpickle.dumps(player))
    assert {str(each) for each in (player, player.clone(), sent.clone(), pickled)} == {"Ada"}
    with pytest.raises(TypeError, match="name must be text"):
        make(name=3)


def test_results_show_names_as_given(tmp_path):
    names = ["Ada", "Stern"]
    players = [ewa.EWALite(sensitivity=3, name="Ada"), ewa.MachinePlayer(GRIM, name="Stern")]
    for game in ("axelrod", "3,0,0,2,2,0,0,3"):
        result = ewa.Tournament(players, game=game, turns=5, seed=1).play(progress_bar=False)
        assert (result.players, result.not_compiled) == (names, {})
    assert list(ewa.payoff_matrix(players, turns=5, **QUIET).names) == names
    assert list(ewa.MoranProcess(players, turns=5, seed=1).populations[0]) == names
    ranking = ewa.rank(players[0], [players[1], "Defector"], turns=5, repetitions=2, **QUIET)
    assert "Ada" in str(ranking)
    for pair in (players, [ewa.QLearner(name="Ada"), ewa.EWALite(name="Stern")]):
        ewa.simulate("chicken", *pair, pairs=2, turns=5, **QUIET).save(tmp_path / "run.npz")
        assert [str(rule) for rule in ewa.load(tmp_path / "run.npz").rules] == names


def test_a_named_learner_is_simulated_as_its_rule_is():
    named, plain = (
        ewa.simulate("chicken", rule, pairs=4, turns=60, sensitivity=2, **QUIET)
        for rule in (ewa.EWALite(name="Ada"), ewa.LearningRule())
    )
    assert (named.outcomes == plain.outcomes).all()
    assert named.rules == plain.rules
    assert str(named.rules[0]) == "Ada"


def test_different_machines_of_one_name_never_share_a_cached_match():
    def namesakes():
        flipped = FlipTransformer()(ewa.MachinePlayer)(ALL_C, name="Same")
        return [*(ewa.MachinePlayer(each, name="Same") for each in (ALL_C, ALL_D)), flipped]

    cache = axl.DeterministicCache()
    played = [
        axl.Match((each, axl.Cooperator()), 1, deterministic_cache=cache).play()
        for each in namesakes()
    ]
    assert played == [[(C, C)], [(D, C)], [(D, C)]]
    assert len(cache) == 3
    assert axl.MoranProcess([*namesakes(), axl.Cooperator()], 1).score_all() == [3, 11, 11, 3]
    for kind in (axl.Tournament, ewa.Tournament):
        tournament = kind([*namesakes(), axl.Cooperator()], turns=1, repetitions=1)
        assert tournament.play(progress_bar=False).scores == [[3], [11], [11], [3]]


def test_a_name_does_not_hide_a_strategy_that_is_held_out():
    held_out = [ewa.QLearner(name="Ada"), ewa.MachinePlayer(GRIM, name="Stern")]
    job = TrainingJob([ewa.QLearner(), GRIM, "Defector"], held_out=held_out, method="evolution")
    assert job.settings["opponents"] == ["Defector"]


def defaults(function):
    return {name: each.default for name, each in inspect.signature(function).parameters.items()}


def test_a_signature_shows_the_settings_of_the_classes_own_rule():
    class Patient(ewa.QLearner):
        default_rule = ewa.QLearning(discount=0.99)

    class Fixed(ewa.EWALite):
        def __init__(self, length=5):
            super().__init__(cluster_length=length, name="Fixed")

    own = {"rule": None, "seat": None, "keeps_learning": False, "name": None}
    for kind in (ewa.EWALite, ewa.ActionEWALite, Patient, FlipTransformer()(ewa.SPlusPlus)):
        assert defaults(kind) == own | kind.default_rule.settings()
        assert str(kind(**defaults(kind))) == str(kind())
    assert defaults(Fixed) == {"length": 5}
    assert str(Fixed().clone()) == "Fixed"
    assert defaults(ewa.EvolutionaryFSM) == {"machine": None, "name": None}


def typed_keywords(function):
    (keywords,) = get_args(get_type_hints(function)["settings"])
    return keywords.__optional_keys__


@pytest.mark.parametrize("name", ["EWALite", *our_agents()])
def test_a_learner_is_written_out_with_each_setting_typed(name):
    kind = getattr(ewa, name)
    source = ast.walk(ast.parse(inspect.getsource(kind)))
    declared = next(each.args for each in source if getattr(each, "name", "") == "__init__")
    typed = {each.arg for each in declared.kwonlyargs if each.annotation}
    typed |= LearningKeywords.__optional_keys__ if declared.kwarg else set()
    assert typed == defaults(kind).keys() - {"rule"}
    assert type(kind.default_rule.player()) is kind


def test_a_special_rule_types_each_setting_that_it_leaves_open():
    settings = ewa.LearningRule().settings().keys()
    assert typed_keywords(ewa.LearningRule.actions) == settings
    for make in (ewa.LearningRule.averaged_reinforcement, ewa.LearningRule.fictitious_play):
        assert typed_keywords(make) == settings - {"decay", "attention"}


@pytest.mark.parametrize("kind", [ewa.EvolutionaryFSM, ewa.ReinforcementFSM])
def test_training_passes_on_every_option_of_the_job_with_its_default(kind, monkeypatch):
    options = defaults(TrainingJob) | defaults(TrainingJob.run)
    for own in ("self", "method", "kind", "crossover"):
        del options[own]
    assert options.items() <= defaults(kind.train).items()
    received = {}
    monkeypatch.setattr(TrainingJob, "__init__", lambda _, opponents, **o: received.update(o))
    monkeypatch.setattr(TrainingJob, "run", lambda _, **o: received.update(o) or kind().machine)
    given = {name: f"the {name}" for name in options.keys() - {"opponents"}}
    kind.train("Defector", **given)
    assert given.items() <= received.items()
