"""An explanation in sentences."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from axelrod_ewa.explanation.provocations import Retaliation

if TYPE_CHECKING:
    from axelrod_ewa.explanation.explanation import Explanation

_WIDTH, _LISTED_ANSWERS, _LISTED_STATES, _LISTED_STRETCHES = 100, 6, 8, 8
# A short pattern of moves that comes at least six times running.
_REPEATS = re.compile(r"([CD]{1,12}?)\1{5,}")


def in_words(explanation: Explanation) -> str:
    lines = [f"In {match_in_words(explanation)}:"]
    for topic, paragraphs in sections(explanation).items():
        lines += ["", topic]
        for paragraph in paragraphs:
            lines += textwrap.wrap(paragraph, _WIDTH, initial_indent="  ", subsequent_indent="    ")
    return "\n".join([*lines, *_state_table(explanation)])


def match_in_words(explanation: Explanation) -> str:
    game, turns, noise = (explanation.settings[name] for name in ("game", "turns", "noise"))
    with_noise = f", with {noise * 100:g}% noise in every payoff" if noise else ""
    return f"a match of {_count(turns, 'turn')} of the game {game}{with_noise}"


def sections(explanation: Explanation) -> dict[str, list[str]]:
    """The paragraphs on each topic."""
    return {
        "Niceness": _niceness(explanation),
        "Retaliation and forgiveness": _retaliation(explanation.retaliations),
        "Exploitation": _exploitation(explanation),
        "States that matter": _states(explanation),
    }


def spoken_moves(moves: str) -> str:
    """A match's moves, with repeats counted: "DC, then D 198 times"."""
    stretches, done = [], 0
    for repeat in _REPEATS.finditer(moves):
        stretches += [moves[done : repeat.start()]]
        stretches += [f"{repeat[1]} {len(repeat[0]) // len(repeat[1]):,} times"]
        done = repeat.end()
    stretches = [each[:40] + "…" * (len(each) > 40) for each in [*stretches, moves[done:]] if each]
    more = ", and so on" * (len(stretches) > _LISTED_STRETCHES)
    return ", then ".join(stretches[:_LISTED_STRETCHES]) + more


def _niceness(explanation: Explanation) -> list[str]:
    verdict = "It is nice: it is never the first to defect."
    if not explanation.is_nice:
        moves = spoken_moves(explanation.against_cooperator)
        verdict = f"It is not nice: against an opponent who always cooperates, it plays {moves}."
    return [
        verdict,
        f"Against one who always defects, it plays {spoken_moves(explanation.against_defector)}.",
        f"Against its own copy, it earns {explanation.payoff_against_copy:.3f} per turn.",
    ]


def _retaliation(retaliations: Sequence[Retaliation]) -> list[str]:
    if not retaliations:
        return ["The match is too short for any."]
    turns_of = defaultdict(list)
    for each in retaliations:
        turns_of[_answer(each)].append(each.turn)
    answers = sorted(turns_of, key=lambda answer: -len(turns_of[answer]))
    listed = sorted(answers[:_LISTED_ANSWERS], key=lambda answer: turns_of[answer])
    lines = ["If its opponent defects once, and otherwise cooperates:"]
    lines += [f"- On {_turns(turns_of[answer])}, {answer}." for answer in listed]
    if rest := sorted(turn for answer in answers[_LISTED_ANSWERS:] for turn in turns_of[answer]):
        lines.append(f"- On {_turns(rest)}, it answers in other ways.")
    feuds = [each.turn for each in retaliations if not each.forgives_tit_for_tat]
    if not feuds and not any(each.reprisals for each in retaliations):
        return lines
    ending = f"go on to the end after a defection on {_turns(feuds)}" if feuds else "do not last"
    return [*lines, f"If that opponent plays Tit-for-Tat from then on, the reprisals {ending}."]


def _answer(retaliation: Retaliation) -> str:
    _, reprisals, first, last, forgives, _ = retaliation
    if first is None or last is None:
        return "it defects no more than it would have"
    when = "at once" if first == 1 else f"{first} turns later"
    if not forgives:
        return f"it retaliates {when}, and does not forgive"
    spread = f" over {last - first + 1} turns" if last - first >= reprisals else ""
    return f"it retaliates {when} with {_count(reprisals, 'defection')}{spread}, and then forgives"


def _exploitation(explanation: Explanation) -> list[str]:
    unless = "Until noise strikes, that" if explanation.settings["noise"] else "That"
    return [
        f"The most that any opponent can earn is {explanation.best_response_payoff:.3f} per turn, "
        f"which leaves the machine {explanation.payoff_against_best_response:.3f}. One who always "
        f"cooperates earns {explanation.cooperator_payoff:.3f}.",
        f"{unless} best response plays {spoken_moves(explanation.best_response_moves)}.",
    ]


def _states(explanation: Explanation) -> list[str]:
    uses, covered, needed = explanation.states, 0.0, 0
    while covered < 0.9 - 1e-9:
        covered, needed = covered + uses[needed].share_of_turns, needed + 1
    return [
        f"Against {_count(len(explanation.settings['opponents']), 'opponent')}, it earns about "
        f"{explanation.field_payoff:.2f} per turn and uses {len(uses):,} of its "
        f"{_count(explanation.machine.n_states, 'state')}. It spends {covered:.0%} of its turns in "
        f"{needed:,} of them."
    ]


def _state_table(explanation: Explanation) -> list[str]:
    return [
        "  state   turns  matches  plays C  payoff  longest against",
        *(
            f"  {use.state:5} {use.share_of_turns:7.1%} {use.share_of_matches:8.0%} "
            f"{use.cooperation:8.0%} {use.payoff:7.2f}  {use.typical_opponent}"
            for use in explanation.states[:_LISTED_STATES]
        ),
    ]


def _turns(turns: Sequence[int]) -> str:
    """Such as "turns 1, 3 to 5"."""
    runs = [[*run] for _, run in groupby(enumerate(turns), lambda pair: pair[1] - pair[0])]
    spans = [f"{run[0][1]}" + f" to {run[-1][1]}" * (len(run) > 1) for run in runs]
    more = f" and others, {len(turns)} in all" * (len(spans) > _LISTED_STRETCHES)
    return f"turn{'s' * (len(turns) > 1)} {', '.join(spans[:_LISTED_STRETCHES])}{more}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
