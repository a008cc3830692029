"""Both models against two long experiments, for docs/human-play.md.

python analysis/human_play.py DATA_FOLDER [FIGURE_FOLDER]
"""

import sys
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import axelrod_ewa as ewa
from axelrod_ewa.plots.human_play import comparison_size

SEED = 0
GAMES = {"long dilemma": "3,0,4,1", "exes, high": "0,1,4,0", "exes, low": "0,1,2,0"}
PAPER_RULES = {
    "actions": ewa.LearningRule.actions(payoff_units="literal"),
    "automata": ewa.LearningRule(payoff_units="literal"),
}
RULES = PAPER_RULES | {
    "automata, clusters of 10": ewa.LearningRule(cluster_length=10),
    "automata, clusters of 5": ewa.LearningRule(cluster_length=5),
    "actions, free φ and δ": ewa.LearningRule.actions(decay=0.5, attention=0.5),
    "automata, free φ and δ": ewa.LearningRule(decay=0.5, attention=0.5),
}


def read(folder: Path) -> pd.DataFrame:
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


def main(folder: Path, figures: Path) -> None:
    plays = read(folder)
    comparison = ewa.compare_plays(plays, PAPER_RULES, GAMES, seed=SEED)
    print(f"The paper's settings\n{comparison}\n")
    figure = Figure(comparison_size(len(GAMES), 3), layout="constrained")
    figures.mkdir(exist_ok=True)
    comparison.plot(figure).savefig(figures / "human-play.png", dpi=85)

    for name, part in plays.groupby("treatment", observed=True):
        fit = ewa.fit(part, RULES, GAMES, seed=SEED)
        print(f"{name}\n{fit}\n")
        for model in ("actions", "automata"):
            tremble = fit.estimates.estimate[model, "tremble"]
            rule = {f"{model}, fitted": fit.rules[model]}
            print(ewa.compare_plays(part, rule, GAMES, noise=tremble, seed=SEED), end="\n\n")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else "results"))
