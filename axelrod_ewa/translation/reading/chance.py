"""A stream of random numbers that the program keeps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import calls, lowering, prelude
from axelrod_ewa.translation.reading.values import Draw, Primitive, Special

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

_LARGEST_SEED = 2**32 - 1


@dataclass(eq=False)
class Stream(Special):
    """A ``numpy.random.RandomState``."""

    number: int

    description = "a random generator"

    @classmethod
    def seeded(cls, t: Translation, seed: Any) -> Self:
        if not t.is_beginning or t.loop or seed is None:
            raise t.refusal("making a random generator other than from the match's seed")
        t.emit(op.SEED_GENERATOR, 0, lowering.cell_of(t, seed), 0, t.generators)
        t.generators += 1
        return cls(t.generators - 1)

    def attribute(self, t: Translation, name: str) -> Any:
        if name in ("rand", "random", "random_sample"):
            return Primitive(self._fraction)
        if name not in ("randint", "uniform", "choice"):
            return super().attribute(t, name)

        def draw(t: Translation, *given: Any, **named: Any) -> Any:
            if named == {"low": 0, "high": _LARGEST_SEED, "dtype": "uint64"} and t.is_beginning:
                del named["dtype"]  # of a seed, whose type does not matter
            return calls.call(t, getattr(prelude.chance, name), self, *given, **named)

        return Primitive(draw)

    def _fraction(self, t: Translation) -> Draw:
        return Draw(t.compute(op.DRAW, 0, 0, self.number).cell, op.FLOAT)
