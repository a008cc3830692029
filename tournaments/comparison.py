"""Play every learner against four fields, in four games, with and without noise, short and long.

Usage: python tournaments/comparison.py FOLDER. The same command resumes.
Draw the results with analysis/comparison.py.
"""

import argparse
import itertools
from pathlib import Path

from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    from axelrod_ewa import ReinforcementFSM, Tournament

from axelrod_ewa.bridge.players.roster import our_players
from axelrod_ewa.games import PAPER_GAMES

NOISES = (0, 0.05)
# For each field, the repetitions at each length. The larger fields get fewer.
PLAN = {
    "each-other": {200: 50, 1000: 20},
    "classics": {200: 50, 1000: 30},
    "first-tournament": {200: 10, 1000: 3},
    "short-run": {200: 3, 1000: 2},
}


def tournament(field, game, **settings):
    thesis_rule = ReinforcementFSM.pretrained(game, method="thesis", name="Thesis-rule FSM")
    learners = [*our_players(game), thesis_rule]
    if field == "each-other":
        return Tournament(learners, game=game, **settings)
    if field == "short-run":
        # This field does not play itself, so Tit-for-Tat comes along as a yardstick.
        return Tournament.against([*learners, "TitForTat"], field, game=game, **settings)
    return Tournament([*learners, field], game=game, **settings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fields", nargs="+", choices=PLAN, default=PLAN)
    parser.add_argument("--processes", type=int, default=0, help="0 for one a core")
    arguments = parser.parse_args()
    for field, game, noise in itertools.product(arguments.fields, PAPER_GAMES, NOISES):
        for turns, repetitions in PLAN[field].items():
            folder = arguments.folder / field / f"{game}-{noise}-{turns}"
            print(folder, flush=True)
            tournament(field, game, turns=turns, noise=noise, repetitions=repetitions, seed=0).play(
                processes=arguments.processes,
                curve_bins=min(50, turns // 20) if field == "classics" else 1,
                checkpoint=folder / "chunks",
            ).save(folder)
