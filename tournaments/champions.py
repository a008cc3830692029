"""The figures of docs/findings/champions.md: all of them, or the parts named.

    python tournaments/champions.py [robustness ranks half-field]

Ranks come from a round robin. Every score against the field comes from Axelrod's own ``Match``.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import axelrod_ewa as ewa
from axelrod_ewa import checks
from axelrod_ewa.runs.files import save_table
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

from axelrod_ewa.bridge.players.trained import SHIPPED_FOLDER

CHAMPIONS = {0.0: ["axelrod", "axelrod-robust"], 0.05: ["axelrod-noisy"]}
TURNS, ROUND_ROBINS, REPETITIONS, RIVALS, HALF_STEPS = 200, 2, 10, 4, 28
SEED = 2027
FIELD = [strategy() for strategy in axl.short_run_time_strategies]


@cache
def round_robin(name: str, noise: float) -> pd.DataFrame:
    champion = ewa.EvolutionaryFSM.pretrained(name)
    tournament = ewa.Tournament(
        [champion, *FIELD], noise=noise, repetitions=ROUND_ROBINS, seed=SEED
    )
    return tournament.play().to_frame()


def scores(player: axl.Player, noise: float) -> np.ndarray:
    """The score per turn, by repetition and opponent."""
    seeds = np.random.RandomState(SEED + 1).randint(2**31, size=(REPETITIONS, len(FIELD)))
    table = np.empty(seeds.shape)
    for index, opponent in enumerate(FIELD):
        players = player.clone(), opponent.clone()
        varies = noise or any(map(axl.Classifiers["stochastic"], players))
        for repetition in range(REPETITIONS if varies else 1):
            match = axl.Match(players, TURNS, noise=noise, seed=int(seeds[repetition, index]))
            match.play()
            table[repetition:, index] = match.final_score_per_turn()[0]
    return table


def interval(table: np.ndarray) -> str:
    """The mean with its 95% margin. Opponents are fixed, and their matches independent."""
    error = np.sqrt(table.var(axis=0, ddof=1).sum() / REPETITIONS) / table.shape[1]
    return f"{table.mean():.3f} ± {stats.norm.ppf(0.975) * error:.3f}"


def half_field(champion: ewa.EvolutionaryFSM, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """Each opponent's scores from the machine that trained on its half, and from the other."""
    first = np.random.RandomState(SEED).permutation(len(FIELD)) < len(FIELD) // 2
    tables = []
    for half in (first, ~first):
        opponents = [FIELD[index] for index in np.flatnonzero(half)]
        states = champion.training["states"]
        player = champion.train(opponents, noise=noise, states=states, steps=HALF_STEPS, seed=1)
        tables.append(scores(player, noise))
        print(
            f"Trained on a half: {interval(tables[-1][:, half])} on it, "
            f"{interval(tables[-1][:, ~half])} on the other"
        )
    return np.where(first, *tables), np.where(~first, *tables)


def best_built_ins(noise: float) -> dict[str, np.ndarray]:
    """The scores of the first champion's nearest rivals, and then of Tit-for-Tat."""
    players = {str(player): player for player in FIELD}
    ranked = [name for name in round_robin(CHAMPIONS[noise][0], noise)["name"] if name in players]
    return {name: scores(players[name], noise) for name in [*ranked[:RIVALS], str(axl.TitForTat())]}


def robustness() -> None:
    print("| Method | Machine | Best response earns | It then earns | Against itself |")
    print("|---" * 5 + "|")
    for path in sorted(SHIPPED_FOLDER.glob("*/*.json"), key=lambda path: (path.parent, path.stem)):
        machine = ewa.Machine.load(path)
        found = machine.explain(**{name: machine.training[name] for name in ("game", "noise")})
        print(
            f"| {path.parent.name} | `{path.stem}` | {found.best_response_payoff:.3f} "
            f"| {found.payoff_against_best_response:.3f} | {found.payoff_against_copy:.3f} |"
        )


def ranks(noise: float, rivals: dict[str, np.ndarray]) -> None:
    best, tables, places = max(rivals.values(), key=np.mean), {}, {}
    for name in CHAMPIONS[noise][::-1]:
        champion, ranking = ewa.EvolutionaryFSM.pretrained(name), round_robin(name, noise)
        save_table(Path("results", "champions", name, "ranking.csv"), ranking)
        places |= dict(zip(ranking["name"], ranking["rank"], strict=True))
        tables = {str(champion): scores(champion, noise)} | tables
        print(f"Lead of {name}: {interval(tables[str(champion)] - best)}", flush=True)
    print("| Player | Score per turn | Rank |\n|---|---|---|")
    for name, table in (tables | rivals).items():
        print(f"| {name} | {interval(table)} | {places[name]} |")
    by_opponent = {name: table.mean(axis=0) for name, table in (tables | rivals).items()}
    save_table(
        Path("results", "champions", CHAMPIONS[noise][0], "scores.csv"),
        pd.DataFrame({"opponent": map(str, FIELD), **by_opponent}),
    )


def strangers(noise: float, rivals: dict[str, np.ndarray]) -> None:
    seen, unseen = half_field(ewa.EvolutionaryFSM.pretrained(CHAMPIONS[noise][0]), noise)
    print(f"Against the half that they trained on: {interval(seen)}")
    print(f"Against the other half: {interval(unseen)}")
    print(f"  less the best built-in: {interval(unseen - max(rivals.values(), key=np.mean))}")
    print(f"  less Tit-for-Tat: {interval(unseen - rivals[str(axl.TitForTat())])}", flush=True)


def main(asked: list[str]) -> None:
    studies = {"ranks": ranks, "half-field": strangers}
    parts = ["robustness", *studies]
    parts = [checks.option("part", part, parts) for part in asked] or parts
    if "robustness" in parts:
        robustness()
    if chosen := [study for part, study in studies.items() if part in parts]:
        for noise in CHAMPIONS:
            print(f"Axelrod {axl.__version__}, noise {noise}")
            rivals = best_built_ins(noise)
            for study in chosen:
                study(noise, rivals)


if __name__ == "__main__":
    main(sys.argv[1:])
