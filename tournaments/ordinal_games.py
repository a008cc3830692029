"""A round robin of the learners and four classics in each of the 78 strictly ordinal 2×2 games.

Usage: python tournaments/ordinal_games.py FOLDER. It saves scores.csv, and prints Markdown.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
import pandas as pd

from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    from axelrod_ewa import Payoffs, Tournament

from axelrod_ewa.intervals import mean_interval
from axelrod_ewa.runs.files import save_table

LEARNERS = ["BayesianTeacher", "SPlusPlus", "EWALite", "ActionEWALite", "QLearner"]
CLASSICS = ["TitForTat", "WinStayLoseShift", "Bully", "Random"]
LENGTHS = (100, 1000)


def ordinal_games():
    """One game for each that differs by more than the names of the moves and the players.

    The classics need C to mean something, so CC is the outcome that is best for the poorer player.
    """
    games = set()
    for ranks in itertools.product(itertools.permutations(range(1, 5)), repeat=2):
        row, column = np.reshape(ranks, (2, 2, 2))
        forms = [
            (*first[::down, ::across].flat, *second[::down, ::across].flat)
            for first, second in ((row, column), (column.T, row.T))
            for down, across in itertools.product((1, -1), repeat=2)
        ]
        games.add(max(forms, key=lambda form: (sorted(form[::4]), form)))
    return [Payoffs(*np.reshape(game, (2, 2, 2))) for game in sorted(games)]


def scores(repetitions):
    """A row for each game, length, pair and repetition, with the mean over the two seats."""
    rows = []
    for (seed, game), turns in itertools.product(enumerate(ordinal_games()), LENGTHS):
        settings = {"game": game, "turns": turns, "repetitions": repetitions, "seed": seed}
        result = Tournament(LEARNERS + CLASSICS, **settings).play(progress_bar=False)
        for (one, name), (other, opponent) in itertools.product(
            enumerate(result.players), repeat=2
        ):
            played = np.reshape(result.payoffs[one][other], (-1, repetitions)).mean(axis=0)
            rows += [(game.name, turns, name, opponent, *each) for each in enumerate(played)]
    return pd.DataFrame(rows, columns=["game", "turns", "name", "opponent", "repetition", "score"])


def with_intervals(means):
    """Each row's mean with its 95% interval, over repetitions of the whole study."""
    mean, _, high = mean_interval(means)
    cells = [f"{middle:.3f} ± {top - middle:.3f}" for middle, top in zip(mean, high, strict=True)]
    return pd.Series(cells, means.index)


def print_table(turns, rows):
    is_self_play = rows["name"] == rows["opponent"]
    others, itself = (
        each.pivot_table("score", "name", "repetition")
        for each in (rows[~is_self_play], rows[is_self_play])
    )
    by_game = rows[~is_self_play].pivot_table("score", "game", "name")
    columns = {
        "Score": with_intervals(others),
        "Games won": by_game.eq(by_game.max(axis=1), axis=0).sum().astype(str),
        "Against itself": with_intervals(itself),
    }
    order = others.mean(axis=1).sort_values(ascending=False).index
    print(
        f"\n| Player, at {turns:,} turns | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|"
    )
    for name, row in pd.DataFrame(columns).loc[order].iterrows():
        print(f"| {name} | {' | '.join(row)} |")
    lead = with_intervals(others.loc[order[:1]] - others.loc[order[1]]).iloc[0]
    print(f"\n{order[0]} leads {order[1]} by {lead}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repetitions", type=int, default=6)
    arguments = parser.parse_args()
    frame = scores(arguments.repetitions)
    save_table(arguments.folder / "scores.csv", frame)
    for turns, rows in frame.groupby("turns"):
        print_table(turns, rows)
