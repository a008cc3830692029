"""Joining a program to the numbers that one opponent keeps."""

import axelrod as axl

from axelrod_ewa.bridge.translating.opponent import FROM_SET_UP, cell_content, held_by
from axelrod_ewa.bridge.translating.versions import Version
from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.agent import cells_start
from axelrod_ewa.translation.reading.values import NotCompilable


def links_between(
    version: Version, other: Version | None, opponent: axl.Player
) -> dict[int, tuple[float, int]]:
    """The first content of each of a program's links: a constant, or a word of the other's memory.

    ``other`` is the opponent's own program, if it has one, and ``opponent`` is ready for the match.
    """
    seen, theirs = version.opponent, other and other.translated
    if theirs:
        clashes = seen.fixed & theirs.changed | seen.written & theirs.touched
        # An update that it has yet to make would be missed.
        clashes |= seen.links.keys() & theirs.changed if theirs.program.update >= 0 else set()
    else:
        clashes = (seen.links.keys() | seen.fixed) & vars(opponent).keys() - {"name", *FROM_SET_UP}
    if clashes:
        raise NotCompilable(f"both players use the opponent's {min(clashes)}")
    cells = theirs.attribute_cells if theirs else {}
    return {
        link: (cells_start() + 2 * cells[name], op.LINK)
        if name in cells
        else cell_content(held_by(opponent, name)) or (0, op.UNSET)
        for name, link in seen.links.items()
    }
