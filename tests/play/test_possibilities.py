import numpy as np
import pytest

from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.play.exact import outcome_shares
from axelrod_ewa.play.possibilities import chance_outcomes, repertoire


@pytest.mark.parametrize("noise", [0, 1])
def test_no_outcome_that_occurs_is_ruled_out_and_no_chance_is_missed(noise):
    random, match = np.random.default_rng(0), MatchSettings.of("axelrod", 12, None, noise)
    tables = [
        Table(random.choice([0, 0, 0.5, 1, 1], 3), random.integers(3, size=(3, 4), dtype=np.int32))
        for _ in range(20)
    ]
    pairs = np.argwhere(np.ones((20, 20)))
    found = chance_outcomes([repertoire(TableAgent(each)) for each in tables], pairs, match)
    for pair, outcomes in zip(pairs, found, strict=True):
        shares = outcome_shares(*(tables[at] for at in pair), match)
        if outcomes:
            assert (shares > 0) @ [1, 2, 4, 8] & ~int(outcomes) == 0
        else:
            for decided in (np.floor, np.ceil):
                sure = (tables[at]._replace(cooperation=decided(tables[at][0])) for at in pair)
                assert outcome_shares(*sure, match) == pytest.approx(shares)
    assert {0, 15} <= set(found)
