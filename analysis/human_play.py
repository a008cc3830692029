"""The models against three experiments, for docs/findings/human-play.md.

python analysis/human_play.py DATA_FOLDER [FIGURE_FOLDER]
"""

import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

import axelrod_ewa as ewa


class LogitQLearning(ewa.Agent):
    """Q-learning on the last outcome, with logit choice and no optimism built in.

    Payoffs are scaled from 0 to 1, and a value is the discounted mean of those to come.
    """

    learning_rate: float = 0.5
    discount: float = 0.5
    sensitivity: float = 5.0
    initial_value: float = 0.5

    estimated: ClassVar = {
        "learning_rate": (0, 1),
        "discount": (0, 0.99),
        "sensitivity": (0, math.inf),
        "initial_value": (0, 1),
    }

    def setup(self, match: ewa.MatchAttributes) -> None:
        self.rewards = (match.payoffs - match.payoffs.min()) / (np.ptp(match.payoffs) or 1)
        self.state, self.values = 4, np.full((5, 2), self.initial_value)

    def reset(self) -> None:
        self.state = 4

    def act(self) -> float:
        lead = self.values[self.state, 0] - self.values[self.state, 1]
        return 1 / (1 + np.exp(-self.sensitivity * lead))

    def observe(self, own: int, other: int) -> None:
        values, following = self.values, 2 * own + other
        ahead = max(values[following, 0], values[following, 1])
        estimate = (1 - self.discount) * self.rewards[own, other] + self.discount * ahead
        values[self.state, own] += self.learning_rate * (estimate - values[self.state, own])
        self.state = following


SEED = 0
GAMES = {"long dilemma": "3,0,4,1", "exes, high": "0,1,4,0", "exes, low": "0,1,2,0"}
SHORT_GAMES = {f"δ = {d}, R = {r}": f"{r},12,50,25" for d in (0.5, 0.75) for r in (32, 40, 48)}
# The short games' payoffs are ten times the paper's, so there its settings are scaled to them.
MODELS = {"actions": ewa.LearningRule.actions(), "automata": ewa.LearningRule()}
LITERAL = {name: replace(rule, payoff_units="literal") for name, rule in MODELS.items()}
Q_LEARNING = {"Q-learning": ewa.QLearning()}
OTHER_RULES = Q_LEARNING | {
    "Q-learning, logit": LogitQLearning(),
    "actions, free φ and δ": ewa.LearningRule.actions(decay=0.5, attention=0.5),
}
# In the short games, each of these would take many minutes.
OTHER_AUTOMATA = {
    "automata, clusters of 10": ewa.LearningRule(cluster_length=10),
    "automata, clusters of 5": ewa.LearningRule(cluster_length=5),
    "automata, free φ and δ": ewa.LearningRule(decay=0.5, attention=0.5),
}


def read_long(folder: Path) -> pd.DataFrame:
    dilemma = ewa.read_plays(
        folder / "montero_porras_2022_fixed.csv",
        subject="player",
        period="round",
        action="action_player",
        partner="opponent",
        other_action="action_opponent",
    )
    rows = pd.read_csv(folder / "hawkins_goldstone_2016_exes.csv")
    complete = rows[~rows.dyad.isin(rows.dyad[rows.action.isna()])]
    exes = ewa.read_plays(
        complete,
        subject=["dyad", "player"],
        period="round",
        action="action",
        group="dyad",
        treatment="condition",
        cooperate="L",
    )
    dilemma["treatment"], exes["treatment"] = "long dilemma", "exes, " + exes.treatment
    plays = pd.concat([dilemma[exes.columns], exes], ignore_index=True)
    return plays.astype({"treatment": pd.CategoricalDtype(list(GAMES))})


def read_short(folder: Path) -> pd.DataFrame:
    plays = ewa.read_plays(
        folder / "dalbo_frechette_2011.csv",
        subject="id",
        session="date",
        supergame="match",
        period="round",
        group="group",
        action="coop",
        cooperate=1,
        treatment=["delta", "r"],
    )
    names = [f"δ = {each.replace('/', ', R = ')}" for each in plays.treatment]
    return plays.assign(treatment=pd.Categorical(names, list(SHORT_GAMES)))


def compare(plays: pd.DataFrame, rules: dict, games: dict, path: Path) -> None:
    comparison = ewa.compare_plays(plays, rules, games, seed=SEED)
    print(f"The default settings\n{comparison}\n", flush=True)
    comparison.plot().savefig(path, dpi=75)


def fit(title: str, plays: pd.DataFrame, rules: dict, games: dict) -> None:
    """Fit every rule, and then let some play as fitted, with the tremble as noise."""
    found = ewa.fit(plays, rules, games, seed=SEED)
    print(f"{title}\n{found}\n", flush=True)
    for model in ("actions", "automata", "Q-learning, logit"):
        rule, tremble = {model: found.rules[model]}, found.estimates.estimate[model, "tremble"]
        print(ewa.compare_plays(plays, rule, games, noise=tremble, seed=SEED), "\n", flush=True)


def long_games(folder: Path, figures: Path) -> None:
    plays = read_long(folder)
    compare(plays, LITERAL | Q_LEARNING, GAMES, figures / "human-play.png")
    for name, part in plays.groupby("treatment", observed=True):
        fit(name, part, LITERAL | OTHER_RULES | OTHER_AUTOMATA, GAMES)


def short_games(folder: Path, figures: Path) -> None:
    plays = read_short(folder)
    compare(plays, MODELS | Q_LEARNING, SHORT_GAMES, figures / "human-play-short.png")
    fit("Short supergames", plays, MODELS | OTHER_RULES, SHORT_GAMES)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    data, results = Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else "results")
    results.mkdir(exist_ok=True)
    long_games(data, results)
    short_games(data, results)
