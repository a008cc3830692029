"""Who plays whom in a Moran process, and whose place a newborn can take."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.checks import InputError
from axelrod_ewa.seam import base_named

if TYPE_CHECKING:
    from axelrod.graph import Graph

Pairs = NDArray[np.int64]  # [pair, seat]


class Neighbours:
    """Axelrod's two graphs, as lists of positions. By default everyone meets everyone else."""

    def __init__(
        self, size: int, interaction: Graph | None, reproduction: Graph | None, mode: str
    ) -> None:
        vertices = list(range(size)) if interaction is None else _vertices(interaction, size)
        if mode == "db" and vertices != list(range(size)):
            raise InputError(f"death-birth needs a graph whose vertices are 0 to {size - 1}")
        if reproduction is not None and _vertices(reproduction, size) != vertices:
            raise InputError("the interaction and reproduction graphs must have the same vertices")
        if interaction is None:
            self.opponents = [[*range(at), *range(at + 1, size)] for at in range(size)]
        else:
            self.opponents = _lists(interaction, vertices)
        if reproduction is None:
            self.places = [sorted({at, *each}) for at, each in enumerate(self.opponents)]
        else:
            self.places = _lists(reproduction, vertices)
        if not all(self.places):
            raise InputError("every vertex of the reproduction graph needs an edge out of it")
        self.has_self_play = mode == "db" or any(
            at in each for at, each in enumerate(self.opponents)
        )
        self.described = {
            "interaction_graph": None if interaction is None else self.opponents,
            "reproduction_graph": None if reproduction is None else self.places,
        }
        self.pairs = lru_cache(maxsize=64)(self._pairs)

    def _pairs(self, dead: int | None) -> Pairs:
        """A step's matches as Axelrod picks them, in the order in which its set yields them.

        After a death it numbers the dead player's neighbours from 0, and then takes those numbers
        for positions. That is kept, so that a seed gives the same populations.
        """
        sources = range(len(self.opponents)) if dead is None else self.opponents[dead]
        pairs: set[tuple[int, int]] = set()
        for row, source in enumerate(sources):
            for column in self.opponents[source]:
                if dead not in (row, column) and (column, row) not in pairs:
                    pairs.add((row, column))
        return np.array(list(pairs), np.int64).reshape(-1, 2)


def _vertices(graph: Graph, size: int) -> list[object]:
    if not base_named(type(graph), "axelrod.graph.Graph"):
        raise InputError(f"a graph must be an axl.graph.Graph, not a {type(graph).__name__}")
    vertices = sorted({*graph.vertices, *(target for _, target in graph.edges)})
    if len(vertices) != size:
        raise InputError(f"a graph has {len(vertices):,} vertices for {size:,} players")
    return vertices


def _lists(graph: Graph, vertices: Sequence[object]) -> list[list[int]]:
    position = {vertex: at for at, vertex in enumerate(vertices)}
    return [sorted(map(position.__getitem__, graph.out_mapping.get(each, ()))) for each in vertices]
