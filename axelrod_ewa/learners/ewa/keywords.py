"""The settings of ``LearningRule`` as types, for whatever takes them as keywords."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict


class SharedKeywords(TypedDict, total=False):
    """Those that the special cases of EWA leave open."""

    machines: Sequence[Any]
    cluster_length: int | tuple[int, int]
    sensitivity: float | None
    initial_attractions: float | Sequence[float] | None
    initial_experience: float
    choice: Literal["logit", "proportional"]
    belief_sensitivity: float
    forgone: Literal["cluster", "long-run"]
    unattended: Literal["decay", "keep"]
    opponent_machines: Sequence[Any] | None
    payoff_units: Literal["adapted", "literal"]
    scaled_sensitivity: float | None
    beliefs: Literal["cluster", "recent"]


class LearningKeywords(SharedKeywords, total=False):
    decay: float | None
    attention: float | None
