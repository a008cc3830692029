"""How near both trainers come, with their defaults, to the exact best response."""

import numpy as np

import axelrod_ewa as ewa
from axelrod_ewa.games import NAMED_GAMES
from axelrod_ewa.runs.importing import quick_axelrod_import

OPPONENTS = ("TitFor2Tats", "Grudger", "Alternator", "WinStayLoseShift", "CyclerCCD")
SEEDS, TURNS = range(10), 200


def main() -> None:
    from axelrod_ewa.strategies.entries import as_player

    print("| Trainer | Game | Runs at 98% or more | Lowest share |\n|---|---|---|---|")
    for trainer in (ewa.EvolutionaryFSM, ewa.ReinforcementFSM):
        for game in NAMED_GAMES:
            shares = []
            for opponent in (as_player(name, noisy=False) for name in OPPONENTS):
                machine = ewa.Machine.from_player(opponent)
                best = ewa.best_response(machine, game, TURNS).payoff
                for seed in SEEDS:
                    player = trainer.train(opponent, game=game, seed=seed, progress_bar=False)
                    shares.append(player.training["score"] / best)
            reached = f"{np.sum(np.array(shares) >= 0.98)} of {len(shares)}"
            print(f"| {trainer.__name__} | {game} | {reached} | {min(shares):.1%} |", flush=True)


if __name__ == "__main__":
    with quick_axelrod_import():
        main()
