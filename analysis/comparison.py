"""Draw what tournaments/comparison.py saved, and print its tables as Markdown.

Usage: python analysis/comparison.py FOLDER. The figures go to FOLDER/figures.
"""

import argparse
from pathlib import Path

import pandas as pd

from axelrod_ewa.games import PAPER_GAMES, game_title
from axelrod_ewa.plots.head_to_head import plot_curves, plot_head_to_head
from axelrod_ewa.plots.ranking import plot_ranking, ranking_size
from axelrod_ewa.plots.style import panels, save_figure
from axelrod_ewa.runs.files import load_json, load_table

LEARNERS = [
    "EWA-lite",
    "Action EWA-lite",
    "Q-learner",
    "S++",
    "Bayesian teacher",
    "Evolutionary FSM",
    "Reinforcement FSM",
    "Thesis-rule FSM",
]
YARDSTICK = "Tit For Tat"
SETTING = ["field", "noise", "turns"]
PAGE_WIDTH = 7.2  # inches: a wider figure shrinks to fit the manual, and its text with it


def load(folder, table):
    """One table of every tournament that has it, with the tournament's settings as columns."""
    frames = []
    for path in sorted(folder.glob(f"*/*/{table}.csv")):
        settings = load_json(path.with_name("tournament.json"), "tournament")
        columns = {name: settings[name] for name in ("game", "noise", "turns")}
        frames.append(load_table(path).assign(field=path.parts[-3], **columns))
    frame = pd.concat(frames, ignore_index=True)
    # In the whole field only the learners and the yardstick, who come first, share opponents.
    return frame[(frame["field"] != "short-run") | (frame["player"] <= len(LEARNERS))]


def four_games(frame, draw, columns, size, title, stem):
    figure, axes = panels(4 // columns, columns, size)
    for ax, game in zip(axes, PAPER_GAMES, strict=True):
        draw(frame[frame["game"] == game], ax).set_title(game_title(game))
    figure.suptitle(title)
    save_figure(figure, stem)


def described(field, noise, turns):
    title = f"{field.replace('-', ' ').capitalize()}: {turns:,} turns, {noise:.0%} noise"
    return title, f"{field}-{noise:g}-{turns}"


def draw_rankings(rankings, out):
    for setting, frame in rankings.groupby(SETTING):
        title, name = described(*setting)
        size = ranking_size(frame.groupby("game").size().max())
        four_games(
            frame,
            lambda rows, ax: plot_ranking(rows, LEARNERS, ax),
            2,
            size,
            title,
            out / f"ranking-{name}",
        )


def draw_heat_maps(pairs, out):
    for setting, frame in pairs[pairs["field"] == "classics"].groupby(SETTING):
        title, name = described(*setting)
        for value, label in (("mean_score", "Score per turn"), ("cooperation", "Share of C")):
            four_games(
                frame[frame["name"].isin([*LEARNERS, YARDSTICK])],
                lambda rows, ax, value=value, label=label: plot_head_to_head(
                    rows, value, label, ax
                ),
                1,
                (PAGE_WIDTH, 3.4),
                title,
                out / f"{value.replace('_', '-')}-{name}",
            )


def draw_curves(curves, out):
    curves = curves[curves["name"].isin(LEARNERS) & ~curves["opponent_name"].isin(LEARNERS)]
    for (*setting, game), frame in curves[curves["turns"] > 200].groupby([*SETTING, "game"]):
        title, name = described(*setting)
        by_opponent = frame.groupby("opponent_name", sort=False)
        figure, axes = panels(-(-len(by_opponent) // 2), 2, (PAGE_WIDTH / 2, 2), sharey=True)
        for ax, (opponent, rows) in zip(axes, by_opponent, strict=False):
            plot_curves(rows, ax).set_title(f"Against {opponent}", fontsize="medium")
            ax.label_outer()
        figure.legend(
            *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
        )
        figure.suptitle(f"{game_title(game)}. {title}")
        save_figure(figure, out / f"curves-{game}-{name}")


def print_table(title, cells, index, columns):
    """Rows and columns come in the order in which the cells first have them."""
    table = cells.pivot_table("cell", index, columns, aggfunc="first", sort=False).reset_index()
    print(f"\n{title}\n\n| {' | '.join(table)} |\n{'|---' * len(table.columns)}|")
    for row in table.itertuples(index=False):
        print(f"| {' | '.join(row)} |")


def print_tables(rankings):
    ordered = rankings.sort_values("mean_score", ascending=False)
    tournaments = ordered.groupby([*SETTING, "game"])
    ordered["place"] = tournaments.cumcount() + 1
    ordered["is_close"] = tournaments["high"].shift(-1) >= ordered["low"]
    ordered["game"] = pd.Categorical(ordered["game"], list(PAPER_GAMES))
    ordered = ordered.sort_values(["field", "game", "noise", "turns", "player"])
    ordered["Game"], ordered["Player"] = (
        ordered["game"].astype(str).map(game_title),
        ordered["name"],
    )
    ordered["Noise"] = ordered["noise"].map("{:.0%}".format)
    ordered["Turns"] = ordered["turns"].map("{:,}".format)

    winners = ordered[ordered["place"] == 1]
    cells = winners["name"] + winners["is_close"].map({True: " ≈", False: ""})
    title = "Highest mean score; ≈ if the next overlaps"
    print_table(title, winners.assign(cell=cells), ["Game", "Noise", "Turns"], "field")

    shown = ordered[ordered["name"].isin([*LEARNERS, YARDSTICK])].copy()
    shown["setting"] = shown["Turns"] + " turns, " + shown["Noise"] + " noise"
    shown["margin"] = shown[["low", "high"]].sub(shown["mean_score"], axis=0).abs().max(axis=1)
    shown["cell"] = [
        f"{row.mean_score:.2f} ± {row.margin:.2f} ({row.place})" for row in shown.itertuples()
    ]
    for (field, game), cells in shown.groupby(["field", "Game"], sort=False):
        print_table(f"{field}, {game}: mean score (rank)", cells, "Player", "setting")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rankings = load(folder, "ranking")
    print_tables(rankings)
    draw_rankings(rankings, folder / "figures")
    if (folder / "classics").is_dir():
        draw_heat_maps(load(folder, "pairs"), folder / "figures")
        draw_curves(load(folder, "curves"), folder / "figures")
