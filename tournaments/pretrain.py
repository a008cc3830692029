"""Make the shipped machines again from their seeds: all of them, or those named.

    python tournaments/pretrain.py [evolution/axelrod thesis/chicken ...]

Each is written into the package, so ``git diff`` shows whether it came out the same. The
field is that of the installed Axelrod; the shipped machines were made with 4.14.0.
"""

import sys

from axelrod_ewa.games import NAMED_GAMES, PAPER_GAMES
from axelrod_ewa.runs.importing import quick_axelrod_import

FIELD, SEED = "short-run", 1
RECIPES = {
    "evolution/axelrod": {"states": 128, "steps": 252},
    "evolution/axelrod-noisy": {"noise": 0.05, "states": 64, "steps": 252},
    **{f"evolution/{game}": {"steps": 28} for game in PAPER_GAMES},
    **{f"policy-gradient/{game}": {"steps": 28} for game in NAMED_GAMES},
    # The thesis's 500,000 games.
    **{f"thesis/{game}": {"steps": 50} for game in NAMED_GAMES},
}


def main(names: list[str]) -> None:
    from axelrod_ewa import checks
    from axelrod_ewa.bridge.players.trained import SHIPPED_FOLDER
    from axelrod_ewa.bridge.training_job import TrainingJob

    for name in [checks.option("machine", name, RECIPES) for name in names] or RECIPES:
        method, game = name.removesuffix("-noisy").split("/")
        machine = TrainingJob(FIELD, method=method, game=game, seed=SEED, **RECIPES[name]).run()
        record = machine.training
        if record["stopped_by"] == "interrupt":
            sys.exit(f"{name} was left as it was")
        machine.save(SHIPPED_FOLDER / f"{name}.json")
        print(f"{name}: {record['score']:.3f} a turn, {machine.n_states} states", flush=True)


if __name__ == "__main__":
    with quick_axelrod_import():
        main(sys.argv[1:])
