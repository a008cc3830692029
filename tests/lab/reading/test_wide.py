"""Tables with a column for each period."""

import pandas as pd
import pytest

from axelrod_ewa import read_plays
from tests.lab.reading.samples import (
    LAYOUTS,
    WIDE,
    moves,
)


@pytest.mark.parametrize("suffix", ["", "_r", "_r{period}"])
def test_other_wide_tables(suffix):
    keywords = {"subject": "id", "action": f"move{suffix}", "other_action": f"bot{suffix}"}
    plays = read_plays(LAYOUTS / "wide_suffix.csv", **keywords)
    assert moves(plays) == WIDE
    assert moves(plays, "other_action")[2] == "CCD"


def test_wide_tables_with_supergames_and_uneven_ends():
    played = {(10, 1): "CC", (2, 10): "D ", **{(2, period): "CC" for period in range(1, 10)}}
    table = pd.DataFrame(
        {f"m{game}.{period}": list(played[game, period]) for game, period in played}
    )
    keywords = {"subject": "id", "other_action": "o{supergame}.{period}"}
    table = table.join(table.rename(columns=lambda name: "o" + name[1:])).assign(id=[1, 2])
    plays = read_plays(table, action="m{supergame}.{period}", **keywords)
    assert moves(plays) == ["C" * 9 + "DC", "C" * 10]
    with pytest.raises(ValueError, match=r"row 0 \(supergame 2, period 4\): a gap"):
        read_plays(table.assign(**{"m2.3": ""}), action="m{supergame}.{period}", **keywords)
