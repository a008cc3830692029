"""The base of every result."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from axelrod_ewa.checks import InputError
from axelrod_ewa.results.display import as_html
from axelrod_ewa.results.loading import format_of_type
from axelrod_ewa.runs.files import PathLike, fields_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Where to draw: on axes, in an empty figure or, for None, in a new figure.
Canvas: TypeAlias = "Axes | Figure | None"
# A heading, and the tables under it.
Shown: TypeAlias = "tuple[str, *tuple[pd.DataFrame, ...]]"


class Displayed:
    """It prints as its ``_title``, and a notebook shows that over its ``to_frame``."""

    def __repr__(self) -> str:
        return f"<{self._title()}>"

    def _repr_html_(self) -> str:
        return as_html(*self._shown())

    def _title(self) -> str:
        return type(self).__name__

    def _shown(self: Any) -> Shown:
        return self._title(), self.to_frame()


class Result(Displayed):
    """What a job returns: it has its ``settings``, and it saves, loads, prints and plots.

    A new kind is a dataclass with a line in the table of ``loading.py``. Only if its fields are
    more than ``encoding.py`` can hold does it define ``_contents`` and ``_from_contents``.
    """

    settings: dict[str, Any]

    def save(self, path: PathLike) -> None:
        """Write it to an npz file with its settings, from which ``ewa.load`` brings it back.

        Parameters
        ----------
        path : str or path
            The file to write. Any file that is already there is replaced.
        """
        self._write(path, self._contents())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a file that ``save`` wrote.

        Loading never runs code. So a strategy that is a class of your own, or of Axelrod's, comes
        back as its name.

        Parameters
        ----------
        path : str or path
            The file to read.

        Returns
        -------
        Self
            The result as it was saved.
        """
        from axelrod_ewa.results.encoding import load_values

        contents = load_values(path, format_of_type(cls))
        with fields_of(path):
            return cls._from_contents(contents)

    def plot(self, *, ax: Canvas = None) -> Any:
        """Each kind draws on the axes or in the empty figure ``ax``, or else in a new figure."""
        raise NotImplementedError

    def _contents(self: Any) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> Self:
        return cls(**contents)

    def _write(self, path: PathLike, contents: dict[str, Any]) -> None:
        from axelrod_ewa.results.encoding import save_values

        if Path(path).suffix.lower() == ".csv":
            raise InputError("save writes an npz file; for a CSV file, use a frame's to_csv")
        save_values(path, format_of_type(type(self)), contents)


class ResultOfSubjects(Result):
    """A result that holds data on single people, which its file leaves out unless asked."""

    def save(self, path: PathLike, *, with_subjects: bool = False) -> None:
        """Write it to an npz file, which ``ewa.load`` reads, with nothing about a single subject.

        Labels that are not numbers or text, such as dates, are saved as text.

        Parameters
        ----------
        path : str or path
            The file to write. Any file that is already there is replaced.
        with_subjects : bool, default False
            Whether to keep the subjects' own data too: an estimate's plays, with every column, or
            a comparison's final payoffs.
        """
        self._write(path, self._contents(with_subjects))

    def _contents(self, with_subjects: bool = False) -> dict[str, Any]:
        """There is no default, since only the kind knows which of its fields hold subjects."""
        raise NotImplementedError
