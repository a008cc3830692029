"""``axelrod-ewa rank``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from axelrod_ewa.cli.options import DEFAULT_OUTPUT, DEFAULT_RUNNING, Output, Running

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd

    from axelrod_ewa.results.frames import Ranking

_LEADERS, _NEIGHBOURS, _OPPONENTS = 3, 2, 5


def rank(
    players: Annotated[tuple[str, ...], Parameter(consume_multiple=True, negative="")],
    *,
    field: Annotated[tuple[str, ...], Parameter(consume_multiple=True, negative="")] = (
        "short-run",
    ),
    game: str = "axelrod",
    turns: int | None = None,
    prob_end: float | None = None,
    noise: float = 0.0,
    repetitions: int = 10,
    seed: int = 0,
    output: Output = DEFAULT_OUTPUT,
    running: Running = DEFAULT_RUNNING,
) -> None:
    """Find where each player would finish if it alone joined a field's round robin.

    Parameters
    ----------
    players
        Strategies of your own (FILE.py:NAME), strategies by name, or saved machines (FILE.json).
    field
        One of the fields classics, first-tournament, short-run and all, or any strategies. Their
        matches with each other are played once and remembered.
    game
        A game's name, or R,S,T,P, or eight numbers for two matrices.
    turns
        The length of each match; 200 unless there is --prob-end.
    prob_end
        The chance that a match ends after each turn.
    noise
        The chance that each move is flipped.
    repetitions
        How many matches each pair plays.
    seed
        The same seed gives the same moves as in Axelrod.
    """
    from axelrod_ewa.games import as_payoffs, game_title
    from axelrod_ewa.strategies.resolution import check_names

    check_names([*players, *field])
    settings: dict[str, Any] = {"game": as_payoffs(game).name, "turns": turns}
    settings |= {"prob_end": prob_end, "noise": noise, "repetitions": repetitions, "seed": seed}

    from axelrod_ewa.identity.digest import digest
    from axelrod_ewa.tournaments.ranking.placings import TABLES, RankingJob

    job, folder = RankingJob(players, field, **settings), None
    settings["turns"] = job.settings["turns"]
    if output.out:
        entered = {"players": job.players, "field": job.field}
        asked = {key: [f"{each} #{digest(each)}" for each in entered[key]] for key in entered}
        folder = output.folder("rank", settings | asked)
    with running.options(folder) as options:
        placings = job.play(None, options)

    summary, standings, opponents = map(placings.table, TABLES)
    parts = [game_title(game)]
    for position, row in enumerate(summary.to_dict("records")):
        parts += [
            _verdict(row),
            _standings_near(standings[standings["player"] == position]),
            _extreme_opponents(opponents[opponents["player"] == position]),
        ]
    if folder:
        _save(summary, standings, opponents, folder)
        parts.append(f"Saved in {folder}")
    tables = {"summary": summary, "standings": standings, "opponents": opponents}
    records = {name: table.to_dict("records") for name, table in tables.items()}
    output.show("\n\n".join(filter(None, parts)), {"folder": folder, **settings, **records})


def _verdict(row: dict[Any, Any]) -> str:
    interval = f" (95%: {row['low']:.3f} to {row['high']:.3f})" if row["low"] <= row["high"] else ""
    return (
        f"{row['name']} ranks {row['rank']} of {row['out_of']}, "
        f"with {row['mean_score']:.3f} per turn{interval}."
    )


def _standings_near(standings: pd.DataFrame) -> str:
    """The leaders, and those who finish next to the newcomer."""
    place = int(standings["newcomer"].argmax())
    shown = [at for at in range(len(standings)) if at < _LEADERS or abs(at - place) <= _NEIGHBOURS]
    rows = standings.iloc[shown]
    width = max(len("Player"), rows["name"].str.len().max())
    lines = [f"  Rank  {'Player':<{width}}  Median    Mean"]
    for at, row in zip(shown, rows.itertuples(), strict=True):
        if at and at - 1 not in shown:
            lines.append("   ...")
        lines.append(
            f"{'>' if row.newcomer else ' '} {row.rank:>4}  {row.name:<{width}}  "
            f"{row.median_score:6.3f}  {row.mean_score:6.3f}"
        )
    return "\n".join(lines)


def _extreme_opponents(opponents: pd.DataFrame) -> str:
    groups = {
        "Gains most against": opponents[opponents["gain"] > 0].head(_OPPONENTS),
        "Loses most against": opponents[opponents["gain"] < 0][::-1].head(_OPPONENTS),
    }
    width = max(len(name) for title in groups for name in [title, *groups[title]["opponent_name"]])
    lines = []
    for title, rows in groups.items():
        if len(rows):
            lines.append(f"  {title:<{width}}   Score  Field's    Gain")
        lines += [
            f"  {row.opponent_name:<{width}}  {row.mean_score:6.3f}  {row.field_score:7.3f}  "
            f"{row.gain:+6.3f}"
            for row in rows.itertuples()
        ]
    return "\n".join(lines)


def _save(summary: pd.DataFrame, standings: Ranking, opponents: pd.DataFrame, folder: Path) -> None:
    from axelrod_ewa.runs.files import save_table

    named = {name: summary[name].map("; ".join) for name in ("gains_most", "loses_most")}
    save_table(folder / "summary.csv", summary.assign(**named))
    save_table(folder / "standings.csv", standings)
    standings.save(folder / "standings.npz")
    save_table(folder / "opponents.csv", opponents)
