"""The Bayesian teacher against Axelrod's field, learners, itself and exploiters.

Usage: python tournaments/teacher.py [--studies field learners exploiters]. It prints Markdown.
"""

import argparse
import itertools
import warnings

import numpy as np

from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

import axelrod_ewa as ewa
from axelrod_ewa.games import NAMED_GAMES, game_title
from axelrod_ewa.intervals import mean_interval

TEACHER = ewa.BayesianTeaching()
TUNING_HALF = tuple(axl.short_run_time_strategies[::2])
FINALISTS = 8


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_headings(*headings):
    print()
    print_row(*headings)
    print("|---" * len(headings) + "|")


def with_interval(samples, sign=""):
    mean, _, high = mean_interval(samples)
    return f"{mean:{sign}.3f} ± {high - mean:.3f}"


def scores_by_half(tournament, players):
    """Of the first ``players``: ``[whole field or either half, player, repetition]``."""
    payoffs = tournament.play(progress_bar=False).payoffs
    opponents = tournament.players[players:] or tournament.players
    scores = np.array([row[-len(opponents) :] for row in payoffs[:players]])
    is_tuned = np.array([type(each) in TUNING_HALF for each in opponents])
    return np.array([scores[:, half].mean(axis=1) for half in (slice(None), is_tuned, ~is_tuned)])


def field(games, repetitions):
    """The teacher beside the built-ins that lead a round robin, on either half or the whole."""
    leads = ("Lead", "Lead, tuning half", "Lead, other half")
    print_headings("Game", "Noise", "Teacher", "Best built-in", *leads)
    for game, noise in itertools.product(games, (0, 0.05)):
        heat = ewa.Tournament("short-run", game=game, noise=noise, repetitions=1, seed=0)
        ranked = np.argsort(-scores_by_half(heat, len(heat.players))[:, :, 0])
        players = [TEACHER, *(heat.players[at] for at in np.unique(ranked[:, :FINALISTS]))]
        settings = {"game": game, "noise": noise, "repetitions": repetitions, "seed": 1}
        final = ewa.Tournament.against(players, heat.players, **settings)
        scores = scores_by_half(final, len(players))
        best = 1 + scores[:, 1:].mean(axis=2).argmax(axis=1)
        print_row(
            game_title(game),
            f"{noise:.0%}",
            with_interval(scores[0, 0]),
            f"{with_interval(scores[0, best[0]])}, {players[best[0]].name}",
            *(
                with_interval(half[0] - half[at], "+")
                for half, at in zip(scores, best, strict=True)
            ),
        )


def played(game, row, column, pairs, turns=1000, seed=0):
    return ewa.simulate(game, row, column, pairs=pairs, turns=turns, seed=seed, progress_bar=False)


def learners(games, repetitions):
    """1,000 turns against each EWA learner, beside the best of the 26 machines, and self-play."""
    print_headings(
        "Game", "`EWALite`", "Best machine", "`ActionEWALite`", "Best machine", "Poorer of two"
    )
    pairs = 20 * repetitions
    for game in games:
        cells = []
        for rule in (ewa.LearningRule(), ewa.LearningRule.actions()):
            teacher, *machines = (
                played(game, each, rule, pairs).final_payoffs(1000)[:, 0]
                for each in (TEACHER, *ewa.all_machines())
            )
            cells += [with_interval(teacher), with_interval(max(machines, key=np.mean))]
        poorer = played(game, TEACHER, TEACHER, pairs // 5).final_payoffs(200).min(axis=1)
        print_row(game_title(game), *cells, with_interval(poorer))


def exploiters(games, repetitions, steps=900, states=8):
    """Climb from each of a few machines, a change at a time, to take the most in 200 turns."""
    print_headings("Game", "The exploiter earns", "The teacher earns", "Maximin secures")
    for name in games:
        game, generator = NAMED_GAMES[name], np.random.default_rng(0)

        def takings(genes, pairs=1, seed=0, game=game):
            machine = ewa.Machine.moore((genes[:, 2] % 2).tolist(), genes[:, :2].tolist())
            return played(game, machine, TEACHER, pairs, 200, seed).final_payoffs(200)

        found = []
        for _ in range(3):
            genes, most = generator.integers(states, size=(states, 3)), -np.inf
            for _ in range(steps // 3):
                changes = generator.random(genes.shape) < 0.1
                trial = np.where(changes, generator.integers(states, size=genes.shape), genes)
                if (taken := takings(trial)[0, 0]) >= most:
                    genes, most = trial, taken
            found.append(takings(genes, 5 * repetitions, seed=1))
        best = max(found, key=lambda payoffs: payoffs[:, 0].mean())
        chances = np.linspace(0, 1, 1001)[:, None]
        secured = (chances * game.row[0] + (1 - chances) * game.row[1]).min(axis=1).max()
        print_row(game_title(name), *map(with_interval, best.T), f"{secured:.2f}")


if __name__ == "__main__":
    studies = {study.__name__: study for study in (field, learners, exploiters)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", nargs="+", choices=studies, default=studies)
    parser.add_argument("--repetitions", type=int, default=10)
    parser.add_argument("--games", nargs="+", choices=NAMED_GAMES, default=NAMED_GAMES)
    arguments = parser.parse_args()
    # Those that cannot play a game are left out, and the zero-determinant ones divide by zero.
    warnings.filterwarnings("ignore", "Left out|divide by zero")
    for study in arguments.studies:
        studies[study](arguments.games, arguments.repetitions)
