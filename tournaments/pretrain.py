"""Train the shipped machines from their recipes: all of them, or those named.

    python tournaments/pretrain.py [evolution/axelrod-robust thesis/chicken ...]

Each is saved under results/pretrained, and compared with the one in the package. The field is
that of the installed Axelrod; the shipped machines were made with 4.14.0. All but the robust
champion were made by axelrod_ewa 0.1.0, whose search played imitations of part of the field.
"""

import sys
from pathlib import Path

from axelrod_ewa.games import NAMED_GAMES, PAPER_GAMES
from axelrod_ewa.runs.importing import quick_axelrod_import

FIELD, SEED = "short-run", 1
RECIPES = {
    "evolution/axelrod": {"states": 128, "steps": 252},
    "evolution/axelrod-noisy": {"noise": 0.05, "states": 64, "steps": 252},
    "evolution/axelrod-robust": {
        "opponents": [FIELD, "own-best-response", "own-copy"],
        "weights": [1, 10, 1],
        "states": 64,
        "steps": 60,
    },
    **{f"evolution/{game}": {"steps": 28} for game in PAPER_GAMES},
    **{f"policy-gradient/{game}": {"steps": 28} for game in NAMED_GAMES},
    # The thesis's 500,000 games.
    **{f"thesis/{game}": {"steps": 50} for game in NAMED_GAMES},
}


def main(names: list[str]) -> None:
    from axelrod_ewa import Machine, checks
    from axelrod_ewa.bridge.players.trained import SHIPPED_FOLDER
    from axelrod_ewa.training.job import TrainingJob

    for name in [checks.option("machine", name, RECIPES) for name in names] or RECIPES:
        method, game = name.removesuffix("-noisy").removesuffix("-robust").split("/")
        recipe = {"opponents": FIELD, "method": method, "game": game, "seed": SEED} | RECIPES[name]
        machine = TrainingJob(**recipe).run()
        record = machine.training
        if record["stopped_by"] == "interrupt":
            sys.exit(f"{name} was not saved")
        machine.save(path := Path("results", "pretrained", f"{name}.json"))
        is_shipped = machine == Machine.load(SHIPPED_FOLDER / f"{name}.json")
        print(
            f"{path}: {record['score']:.3f} per turn, {machine.n_states} states, "
            f"{'the same as' if is_shipped else 'not'} the shipped machine",
            flush=True,
        )


if __name__ == "__main__":
    with quick_axelrod_import():
        main(sys.argv[1:])
