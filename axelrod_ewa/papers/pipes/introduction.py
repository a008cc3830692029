"""The text that opens the report: the model in plain words, and the terms of the claims."""

from axelrod_ewa.papers.pipes import thesis
from axelrod_ewa.papers.report import Introduction
from axelrod_ewa.training.thesis.reinforcement import THESIS_GAMES

_TITLE = "Pipes (2022): sink states in trained machines"
_MODEL = f"""\
A machine is a strategy for the repeated Prisoner's Dilemma with a fixed number of states, here \
{thesis.STATES}. Each state makes one move, C or D, and the opponent's move decides the next \
state. A sink is a state that leads back to itself whatever the opponent does, so a machine that \
enters one makes the same move for ever. Cameron Pipes's thesis, “Understanding sink state \
formation in finite state machines using the prisoner's dilemma”, asks when training makes sinks.

It has two trainers. Evolution keeps a population of machines, mutates them, and lets those with \
the best scores survive. Reinforcement has one machine, which draws its moves and transitions at \
random, shifts their weights towards the rewards that follow them, and at the end keeps the \
heaviest. Each run trains a machine against one opponent, in games of {thesis.TURNS} turns. The \
opponents are Tit-for-Tat and 21 random players, who defect on 0%, 5%, … 100% of turns."""
_TERMS = f"""\
A machine wired at random has {thesis.CHANCE_SINKS:.4f} sinks on average, which is the chance \
level. A percentage names the random opponent who defects that often.

Recorded fitness is the thesis's measure, the total payoff of one game. Expected fitness is the \
exact mean of that total for the same machine. A gap in fitness is that of the machines with sinks \
less that of the machines without. Bands and whiskers are 95% intervals."""


def introduction(runs: int, games: int) -> Introduction:
    return Introduction(_TITLE, _MODEL, scale_of(runs, games), _TERMS)


def scale_of(runs: int, games: int) -> str:
    ours = f"{runs:,} runs per opponent, and {games:,} games of reinforcement per run"
    if (runs, games) == (thesis.RUNS, THESIS_GAMES):
        return f"This is the thesis's own scale: {ours}."
    return (
        f"This is not the thesis's scale: it has {ours}. The thesis has {thesis.RUNS:,} runs and "
        f"{THESIS_GAMES:,} games, which --full reproduces."
    )
