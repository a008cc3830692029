"""Earlier work is reused only for the same players, and records remake it."""

import json
import time

import axelrod as axl
import pytest
from axelrod.strategies import ann, finite_state_machines, hunter
from axelrod.strategy_transformers import StrategyTransformerFactory
from matplotlib.figure import Figure

import axelrod_ewa as ewa
from axelrod_ewa.cli.main import main
from axelrod_ewa.identity.digest import digest
from axelrod_ewa.training.job import TrainingJob

C, D = axl.Action.C, axl.Action.D
QUIET = {"progress_bar": False}
ONE_MATCH = {"pairs": 1, "turns": 10, "seed": 1}
SEXES = "3,0,0,2,2,0,0,3"


def mine(move):
    """One name for two classes, as after an edit in a notebook."""
    members = {"name": "Mine", "classifier": {"stochastic": False}, "strategy": lambda *_: move}
    return type("Mine", (axl.Player,), members)()


def from_file(path):
    def strategy(self, opponent):
        return axl.Action.from_char(path.read_text())

    return type("Reader", (axl.Player,), {"name": "Reader", "strategy": strategy})()


def scores(player, **options):
    tournament = ewa.Tournament([player, "Cooperator"], turns=10, repetitions=1, seed=1)
    return tournament.play(**QUIET, **options).scores


def train(opponents, **options):
    return ewa.EvolutionaryFSM.train(opponents, turns=10, steps=1, seed=1, **QUIET, **options)


@pytest.mark.parametrize(
    "make", [mine, lambda move: axl.MetaMajority(team=[{C: axl.Cooperator, D: axl.Defector}[move]])]
)
def test_a_checkpoint_refuses_a_changed_player(make, tmp_path):
    for _ in range(2):
        assert scores(make(C), checkpoint=tmp_path / "tournament") == [[30], [30]]
        assert train(make(C), checkpoint=tmp_path / "training").training["score"] == 5
    with pytest.raises(ValueError, match="code or an argument of player 0"):
        scores(make(D), checkpoint=tmp_path / "tournament")
    with pytest.raises(ValueError, match="code or an argument of opponent 0"):
        train(make(D), checkpoint=tmp_path / "training")


def test_the_work_of_a_player_without_a_digest_is_never_reused(tmp_path):
    for move, right, best in (("C", [[30], [30]], 5), ("D", [[50], [0]], 1)):
        (path := tmp_path / "move.txt").write_text(move)
        assert scores(from_file(path), checkpoint=tmp_path / "tournament") == right
        with pytest.warns(UserWarning, match="cannot be resumed, since Reader"):
            trained = train(from_file(path), checkpoint=tmp_path / "training")
            run = ewa.simulate(
                "axelrod", from_file(path), "All-C", **ONE_MATCH, checkpoint=tmp_path
            )
            matrix = ewa.payoff_matrix([from_file(path), "All-C"], turns=10, checkpoint=tmp_path)
        assert trained.training["score"] == best
        assert run.payoffs[:, 0].sum() == 10 * matrix.values[0, 1] == right[0][0]
    assert list((tmp_path / "tournament").rglob("chunk-*.npz"))


@pytest.mark.parametrize(
    ("player", "helper"),
    [
        (axl.AlternatorHunter(), (hunter, "is_alternator")),
        (axl.CycleHunter(), (hunter, "detect_cycle")),
        (axl.EvolvedANN(), (ann, "relu")),
        (axl.Fortress3(), (finite_state_machines.SimpleFSM, "move")),
        (axl.MetaHunter(), (hunter, "is_alternator")),
    ],
)
def test_a_patched_helper_of_axelrods_changes_the_digest(player, helper, monkeypatch):
    before = digest(player)
    with monkeypatch.context() as patch:
        patch.setattr(*helper, lambda *_: False)
        assert digest(player) not in (before, None)
    assert digest(player) == before is not None


def test_a_sweep_knows_a_name_by_the_code_that_it_stands_for(tmp_path, monkeypatch):
    def run():
        grid = {"rule": ["Cooperator"]}
        ewa.sweep(ewa.simulate, grid, game="axelrod", **ONE_MATCH, checkpoint=tmp_path)

    run()
    monkeypatch.setattr(axl.Cooperator, "strategy", lambda *_: D)
    with pytest.raises(ValueError, match="rule number 1 was"):
        run()


def test_namesakes_without_a_digest_stay_two_species():
    players = [mine(C), mine(D)]
    for player in players:
        type(player).log = (line for line in ())
    assert len(ewa.MoranProcess(players, turns=2, seed=1).populations[0]) == 2


def test_a_training_checkpoint_without_digests_resumes_only_by_name(tmp_path):
    train("Cooperator", checkpoint=tmp_path)
    (tmp_path / "opponents/settings.json").unlink()
    (tmp_path / "opponents").rmdir()
    with pytest.raises(ValueError, match="only its opponents' names"):
        train(axl.Cooperator(), checkpoint=tmp_path)
    assert train("Cooperator", checkpoint=tmp_path).training["score"] == 5


def test_only_the_same_strategy_is_held_out(tmp_path):
    def kept(opponents, held_out):
        job = TrainingJob(opponents, held_out=held_out, method="evolution")
        return [player for player, _ in job.opponents]

    near, reader = axl.GTFT(0.301), from_file(tmp_path)
    assert kept([near, axl.GTFT(0.304), reader], [axl.GTFT(0.304), reader]) == [near]
    assert kept([near, reader], [reader.clone()]) == [near]
    with pytest.raises(ValueError, match="cannot tell whether Random is held out"):
        kept([near, Guided(time.process_time)], [Guided(time.process_time)])


class Guided(axl.Random):
    def __init__(self, guide):
        super().__init__(guide())


def test_seeds_in_an_asymmetric_game_follow_neither_addresses_nor_order():
    def made():
        return [Guided(lambda: 0.3), Guided(lambda: 0.6), axl.Random()]

    forwards, backwards = (
        ewa.Tournament(players, game=SEXES, turns=20, repetitions=2, seed=1).play(**QUIET).scores
        for players in (made(), made()[::-1])
    )
    assert forwards == backwards[::-1]


TURNS_ASKED = []


class Noting(axl.Player):
    def strategy(self, opponent):
        TURNS_ASKED.append(len(opponent.history))
        return C


def noting_wrapper(player, opponent, action):
    return Noting().strategy(opponent)


@pytest.mark.parametrize(
    "player",
    [
        StrategyTransformerFactory(noting_wrapper)()(axl.Cooperator)(),
        axl.MetaMajority(team=[Noting]),
    ],
)
def test_no_trial_match_runs_a_users_code(player):
    TURNS_ASKED.clear()
    ewa.Tournament([player, axl.Random()], turns=20, repetitions=2, edges=[(0, 1)]).play(**QUIET)
    assert [*range(20)] * 2 == TURNS_ASKED


@pytest.mark.parametrize("settings", [{"turns": 9}, {"prob_end": 0.2, "game": SEXES, "noise": 0.1}])
def test_recorded_settings_remake_a_tournament(settings, tmp_path):
    few, field = ["Random"], ["StochasticWSLS", "Alexei"]
    tournament = ewa.Tournament.against(few, field, repetitions=2, **settings)
    tournament.play(**QUIET)
    second = tournament.play(**QUIET)
    second.save(tmp_path)
    for record in (second.settings, tmp_path):
        again = ewa.Tournament.from_settings(few + field, record).play(**QUIET)
        assert again.to_frame().equals(second.to_frame())
        assert again.settings == second.settings
    with pytest.raises(ValueError, match="lack"):
        ewa.Tournament.from_settings(few, {"seed": 1})


def test_against_ranks_each_group_on_its_own(tmp_path, capsys):
    tournament = ewa.Tournament.against(["Cooperator", "TitForTat"], ["Alternator", "Defector"])
    result = tournament.play(**QUIET)
    assert result.to_frame()[["group", "rank", "name"]].to_numpy().tolist() == [
        ["players", 1, "Tit For Tat"],
        ["players", 2, "Cooperator"],
        ["field", 1, "Alternator"],
        ["field", 2, "Defector"],
    ]
    assert result.pair_frame()["group"].tolist() == ["players"] * 4 + ["field"] * 4
    (side,) = result.plot(Figure().subplots()).child_axes
    assert [label.get_text() for label in side.get_yticklabels()] == ["players", "field"]
    command = ["tournament", "Defector", "--game", "chicken", "--no-round-robin"]
    assert main([*command, "--out", str(tmp_path)]) == 0
    assert "The field, against our players:\n   1  Defector" in capsys.readouterr().out


def test_default_training_folders_never_collide(tmp_path, monkeypatch, capsys):
    def run(*options):
        assert (
            main(["train", "--opponents", "Cooperator", "--turns", "10", "--json", *options]) == 0
        )
        printed = json.loads(capsys.readouterr().out)
        return printed["file"], printed["steps"]

    monkeypatch.chdir(tmp_path)
    file, _ = run("--steps", "3")
    assert run("--steps", "6") == (file, 6)
    others = [
        run("--steps", "6", "--patience", "1"),
        run("--steps", "3"),
        run("--steps", "6", "--held-out", "Grudger"),
        run("--steps", "6", "--held-out", "Defector"),
    ]
    assert others[0] == run("--steps", "6", "--patience", "1")
    assert others[0][1] < 6
    assert len({file, *(each for each, _ in others)}) == 5
    assert ewa.Machine.load(file).training["steps"] == 6
