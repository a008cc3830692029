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


def four_games(frame, draw, size, title, stem):
    figure, axes = panels(2, 2, size)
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
                (8.4, 5),
                title,
                out / f"{value.replace('_', '-')}-{name}",
            )


def draw_curves(curves, out):
    curves = curves[curves["name"].isin(LEARNERS) & ~curves["opponent_name"].isin(LEARNERS)]
    for (*setting, game), frame in curves[curves["turns"] > 200].groupby([*SETTING, "game"]):
        title, name = described(*setting)
        by_opponent = frame.groupby("opponent_name", sort=False)
        figure, axes = panels(2, -(-len(by_opponent) // 2), (3, 2.7), sharey=True)
        for ax, (opponent, rows) in zip(axes, by_opponent, strict=False):
            plot_curves(rows, ax).set_title(f"Against {opponent}", fontsize="medium")
            ax.label_outer()
        figure.legend(
            *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
        )
        figure.suptitle(f"{game_title(game)}. {title}")
        save_figure(figure, out / f"curves-{game}-{name}")


def print_table(title, cells, columns):
    table = cells.pivot(index=["game", "noise", "turns"], columns=columns, values="cell")
    table = table.loc[list(PAPER_GAMES), list(dict.fromkeys(cells[columns]))]
    headings = ["Game", "Noise", "Turns", *table.columns]
    print(f"\n{title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for (game, noise, turns), row in table.iterrows():
        print(f"| {game_title(game)} | {noise:.0%} | {turns:,} | {' | '.join(row)} |")


def print_tables(rankings):
    ordered = rankings.sort_values("mean_score", ascending=False)
    tournaments = ordered.groupby([*SETTING, "game"])
    ordered["place"] = tournaments.cumcount() + 1
    ordered["is_close"] = tournaments["high"].shift(-1) >= ordered["low"]
    winners = ordered.query("place == 1 and turns <= 1000").sort_values("field")
    winners["cell"] = winners["name"] + winners["is_close"].map({True: " ≈", False: ""})
    print_table("Highest mean score; ≈ if the next overlaps", winners, "field")

    shown = ordered[ordered["name"].isin([*LEARNERS, YARDSTICK])].sort_values("player")
    shown["cell"] = [
        f"{row.mean_score:.2f} ± {row.high - row.mean_score:.2f} ({row.place})"
        for row in shown.itertuples()
    ]
    for field, cells in shown.groupby("field"):
        print_table(f"{field}: mean score (rank)", cells, "name")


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
