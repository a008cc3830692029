"""Results that are pandas frames, and that also save with their settings and draw themselves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd

from axelrod_ewa.intervals import UNLIMITED, mean_interval, unseen_departures
from axelrod_ewa.results.result import Canvas, Result, Shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _Plotter(pd.plotting.PlotAccessor):
    """Draws the result's own figure, unless it is asked for one of pandas's."""

    def __init__(self, result: _ResultFrame) -> None:
        super().__init__(result)
        self._result = result

    def __call__(self, *given: Any, **named: Any) -> Any:
        if named.keys() <= {"ax", "measure"} and all(hasattr(each, "figure") for each in given):
            return self._result._draw(*given, **named)
        return super().__call__(*given, **named)


class _ResultFrame(Result, pd.DataFrame):
    """A frame that is made from one result is still a result, if it keeps all the columns."""

    _heading: ClassVar[str]
    _own_columns: tuple[str, ...] = ()
    _metadata: ClassVar = ["_own_columns"]  # what pandas hands on to a frame made from this one

    __repr__ = pd.DataFrame.__repr__

    @classmethod
    def _of(cls, frame: pd.DataFrame, settings: dict[str, Any]) -> Self:
        result = cls(frame)
        result.attrs, result._own_columns = settings, tuple(frame)
        return result

    @property
    def settings(self) -> dict[str, Any]:  # type: ignore[override]
        """What the result was made with, including the seed. It is also the frame's ``attrs``."""
        return self.attrs

    @property
    def plot(self) -> Any:
        """Call ``plot()`` or ``plot(ax)`` to draw the result, and get the matplotlib axes.

        With pandas's arguments, such as ``x`` and ``y``, it plots as any frame does.
        """
        return _Plotter(self) if self._has_its_columns() else pd.plotting.PlotAccessor(self)

    @property
    def _constructor(self) -> type[Self]:
        return type(self)

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> pd.DataFrame:
        """The last step in pandas's making of one frame from another."""
        super().__finalize__(other, method, **options)
        return self if self._has_its_columns() else pd.DataFrame(self).__finalize__(self)

    def _has_its_columns(self) -> bool:
        return bool(self._own_columns) and set(self._own_columns) <= set(self.columns)

    def _contents(self) -> dict[str, Any]:
        return {"settings": self.attrs, "table": pd.DataFrame(self)}

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> Self:
        return cls._of(contents["table"], dict(contents["settings"]))

    def _draw(self, ax: Canvas = None) -> Axes:
        raise NotImplementedError

    def _shown(self) -> Shown:
        return self._heading, pd.DataFrame(self)


class Sweep(_ResultFrame):
    """The result of ``sweep``: a pandas frame with a row for each point of the grid and measure.

    ``plot()`` draws the first measure as ``plot_sweep`` does, and ``plot(measure="CC")`` another.

    Attributes
    ----------
    columns : pandas.Index
        One for each keyword that was varied, then the name of the ``measure``, its ``mean``, and
        the ``low`` and ``high`` ends of its confidence interval.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> frame = ewa.sweep(ewa.simulate, {"noise": [0, 0.05]}, game="chicken", pairs=20, seed=1)
    >>> frame.save("noise.npz")
    >>> loaded = ewa.Sweep.load("noise.npz")
    >>> loaded.settings["fixed"]
    {'game': 'chicken', 'pairs': 20}
    >>> loaded.plot(measure="CC").get_xlabel()
    'noise'
    """

    _heading = "Sweep: each measure's mean, with its confidence interval"

    def _draw(self, ax: Canvas = None, measure: str | None = None) -> Axes:
        from axelrod_ewa.plots.sweep import plot_sweep

        return plot_sweep(self, measure, ax)


class SinkStudy(_ResultFrame):
    """The result of ``sink_study``: a pandas frame with a row for each trained machine.

    ``plot()`` draws the mean number of sinks against each opponent, with its 95% interval, and
    ``plot(measure="expected_fitness")`` draws another column.

    Attributes
    ----------
    opponent : pandas.Series
        A random player's chance of defecting, or any other opponent's name.
    sinks : pandas.Series
        The number of states that the machine can never leave, reachable or not.
    reachable_sinks, defecting_sinks : pandas.Series
        How many of those it can reach from its start, and how many of these play D.
    recorded_fitness : pandas.Series
        The thesis's fitness, which is the total payoff of one game.
    expected_fitness : pandas.Series
        The exact mean of that total.
    generations : pandas.Series
        After evolution, how many generations the run took.
    weight_c, weight_d : pandas.Series
        After reinforcement, the weight of each move, as a mean over the states.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> study = ewa.sink_study("evolution", [0.65, "tit-for-tat"], runs=10, seed=1)
    >>> study.save("sinks.npz")
    >>> summary = ewa.SinkStudy.load("sinks.npz").summary()
    >>> summary[summary.measure == "sinks"].opponent.tolist()
    [0.65, 'tit-for-tat']
    >>> ax = study.plot()
    """

    _heading = "Sink study: a row for each trained machine"

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """The mean of each column over the runs against each opponent.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level of the intervals. Where all the runs agree on anything but a number
            of sinks, its interval is NaN, since they do not show how far another could differ.

        Returns
        -------
        pandas.DataFrame
            The columns ``opponent``, ``measure``, ``mean``, ``low`` and ``high``.
        """
        rows = [
            (opponent, measure, *map(float, _interval(measure, values, level)))
            for opponent, runs in self.groupby("opponent", sort=False)
            for measure, values in runs.drop(columns="opponent").select_dtypes("number").items()
        ]
        return pd.DataFrame(rows, columns=["opponent", "measure", "mean", "low", "high"])

    def _draw(self, ax: Canvas = None, measure: str = "sinks") -> Axes:
        from axelrod_ewa.plots.sweep import plot_sweep

        ax = plot_sweep(self.summary(), measure, ax)
        is_random = any(isinstance(each, float) for each in self["opponent"].unique())
        ax.set_xlabel("Opponent" + " (a number is its chance of defecting)" * is_random)
        ax.set_ylabel(f"Mean {ax.get_ylabel()}, with its 95% interval")
        return ax


def _interval(measure: object, values: pd.Series, level: float) -> tuple[Any, ...]:
    if not str(measure).endswith("sinks"):
        return mean_interval(values, level, UNLIMITED)
    # Sinks come singly, so an unseen run has at most one more than any that was seen.
    unseen = unseen_departures(values, (0, values.max() + 1))
    return mean_interval(values, level, (0, UNLIMITED[1]), unseen)


class Ranking(_ResultFrame):
    """The result of ``rank``: a pandas frame, whose rows depend on its ``table``.

    ``plot()`` draws the rows' mean scores with their intervals. Scores are per turn.

    Attributes
    ----------
    name, mean_score, low, high : pandas.Series
        Every table has a strategy's name, its mean score, and the ends of that mean's interval.
    rank, median_score : pandas.Series
        In the summary and the standings. As in Axelrod, the median over the repetitions decides
        the rank. Strategies that tie share one.
    out_of, gains_most, loses_most : pandas.Series
        In the summary: the size of the round robin, and up to three opponents against whom the
        player's ``gain`` is highest, and lowest.
    player : pandas.Series
        In the standings and the opponents: which of the ranked players a row is about, from 0.
    newcomer : pandas.Series
        In the standings: whether the row is that player's own.
    opponent_name, opponent_score, field_score, gain : pandas.Series
        In the opponents: a member of the field, its score against the player, the field's mean
        score against it, and by how much the player's score exceeds that.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> ewa.rank("Grudger", ["Cooperator", "Defector"], table="standings").save("grudger.npz")
    >>> standings = ewa.Ranking.load("grudger.npz")
    >>> standings["name"].tolist()
    ['Defector', 'Grudger', 'Cooperator']
    >>> ax = standings.plot()
    """

    _heading = "Ranking: scores are per turn"

    def _draw(self, ax: Canvas = None) -> Axes:
        from axelrod_ewa.plots.ranking import plot_ranking

        level, rows = self.attrs["level"], pd.DataFrame(self)
        if "player" not in rows:
            places = rows["rank"].astype(str) + " of " + rows["out_of"].astype(str)
            return plot_ranking(rows.assign(name=rows["name"] + ", " + places), (), ax, level)
        players = self.attrs["players"]
        if len(players) > 1:
            rows["group"] = [f"{at + 1}. {players[at]}" for at in rows["player"]]
        if "newcomer" in rows:
            return plot_ranking(rows, (), ax, level, ("Ranked player", "The field"))
        ax = plot_ranking(rows.assign(name=rows["opponent_name"]), (), ax, level)
        ax.set_ylabel("Opponent")
        return ax
