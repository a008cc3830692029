import json

import numpy as np
import pytest
from hypothesis import given, settings
from matplotlib.figure import Figure

from axelrod_ewa import Machine, all_machines, best_response, expected_payoffs, load, named_machine
from axelrod_ewa.explanation.provocations import retaliations
from axelrod_ewa.explanation.usage import key_states
from axelrod_ewa.explanation.wording import spoken_moves
from axelrod_ewa.machines.graphs import reachable_states
from axelrod_ewa.machines.tables import table_of
from tests.generators import machines, random_machine

TWO_TITS = Machine.moore("CDD", [[0, 1], [2, 1], [0, 1]])
LATE_GRIM = Machine.moore("CCD", [[0, 1], [2, 2], [2, 2]])


@pytest.mark.parametrize(
    ("machine", "phrase"),
    [
        (named_machine("Tit-for-Tat"), "It is nice"),
        (named_machine("Tit-for-Tat"), "turns 1 to 100, it retaliates at once with 1 defection,"),
        (named_machine("Tit-for-Tat"), "the reprisals go on to the end"),
        (named_machine("Tit-for-Tat"), "earn is 3.010 per turn, which leaves the machine 2.985"),
        (named_machine("Tit-for-Tat"), "best response plays C 199 times, then D."),
        (TWO_TITS, "at once with 2 defections, and then forgives"),
        (LATE_GRIM, "it retaliates 2 turns later, and does not forgive"),
        (named_machine("All-C"), "it defects no more than it would have"),
        (named_machine("Suspicious Tit-for-Tat"), "cooperates, it plays D, then C 199 times"),
        (named_machine("Suspicious Tit-for-Tat"), "its own copy, it earns 1.000"),
    ],
)
def test_familiar_machines_in_words(machine, phrase):
    assert phrase in " ".join(str(machine.explain()).split())


@given(machines())
def test_retaliations_are_what_the_machine_responds(machine):
    unprovoked = machine.respond("C" * 11)
    for found in retaliations(table_of(machine), 12):
        moves = ("C" * (found.turn - 1) + "D").ljust(11, "C")
        pairs = enumerate(zip(unprovoked, machine.respond(moves), strict=True), 1)
        turns = [turn for turn, pair in pairs if pair == ("C", "D")]
        assert (found.reprisals, found.forgives) == (len(turns), max(turns, default=0) <= 9)
        assert found.first == (turns[0] - found.turn if turns else None)
        assert found.last == (turns[-1] - found.turn if turns else None)
        moves = moves[: found.turn]
        while len(moves) < 11:
            moves += machine.respond(moves)[-2]
        ends = zip(unprovoked[9:], machine.respond(moves)[9:], strict=True)
        assert found.forgives_tit_for_tat == (("C", "D") not in ends)


@settings(max_examples=10)
@given(machines())
def test_the_states_account_for_the_exact_payoff_and_lie_on_their_routes(machine):
    explanation = machine.explain(game="3,0,1,2,2,5,0,3", seat="column", turns=10)
    exact = [expected_payoffs(each, machine, "3,0,1,2,2,5,0,3", 10)[1] for each in all_machines(2)]
    assert explanation.field_payoff == pytest.approx(np.mean(exact))
    assert explanation.to_frame()["share_of_turns"].sum() == pytest.approx(1)
    assert json.loads(json.dumps(explanation.to_dict()))["seat"] == "column"
    for use in explanation.states:
        assert (use.route[0], use.route[-1]) == (machine.start, use.state)
        assert all(b in machine.targets[a] for a, b in zip(use.route, use.route[1:], strict=False))


@settings(max_examples=10)
@given(machines())
def test_exploitation_is_that_of_the_best_responses_machine(machine):
    match = {"game": "3,0,1,2,2,5,0,3", "turns": 6, "noise": 0.1}
    found, best = (
        machine.explain(seat="column", **match),
        best_response(machine, **match, seat="row"),
    )
    payoffs = found.best_response_payoff, found.payoff_against_best_response
    assert payoffs == pytest.approx(expected_payoffs(best.machine, machine, **match))
    replies = machine.respond(found.best_response_moves)
    assert best.machine.respond(replies[:5]) == found.best_response_moves


def test_the_states_of_grim():
    sink, start = named_machine("Grim").explain(turns=100).states
    nice = sum("D" not in each.respond("CC") for each in all_machines(2))
    assert (sink.state, sink.cooperation, start.cooperation) == (1, 0, 1)
    assert (sink.share_of_matches, start.share_of_matches) == pytest.approx((1 - nice / 26, 1))


def test_a_large_machine_is_drawn_by_the_states_that_matter():
    machine = random_machine(150, seed=1)
    explanation = machine.explain(turns=40)
    drawn = key_states(machine, explanation.states, 12)
    assert len(drawn) <= 12
    assert explanation.states[0].state in drawn
    within = [[target for target in row if target in drawn] for row in machine.targets]
    assert sorted(reachable_states(within, machine.start)) == drawn
    ax = explanation.plot(Figure(), states=12)
    numbers = {
        text.get_text().split()[0] for text in ax.texts if text.get_text()[-2:] in (" C", " D")
    }
    assert numbers == set(map(str, drawn))
    assert f"{len(drawn)} of 150 states" in ax.get_title()
    assert "1 of 150" in explanation.plot(Figure(), states=1).get_title()


def test_moves_are_spoken_with_their_repeats():
    assert spoken_moves("DDC" + "CD" * 9 + "D") == "DDC, then CD 9 times, then D"


def test_a_match_of_one_turn_has_no_retaliation():
    assert "too short" in str(named_machine("Grim").explain(turns=1))


def test_it_saves_and_loads_and_keeps_names_as_text(tmp_path):
    machine = Machine.mealy("D", ["CD", "DDCC"], [[0, 1], [1, 0]], name="<b>")
    explanation = machine.explain(turns=12, noise=0.1, seed=None)
    explanation.save(tmp_path / "explanation.npz")
    loaded = load(tmp_path / "explanation.npz")
    assert (
        loaded == explanation == machine.explain(turns=12, noise=0.1, seed=loaded.settings["seed"])
    )
    assert (str(loaded), loaded._repr_html_()) == (str(explanation), explanation._repr_html_())
    assert "&lt;b&gt; in a match of 12 turns" in loaded._repr_html_()
