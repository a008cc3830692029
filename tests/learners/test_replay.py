import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from axelrod_ewa import LearningRule
from axelrod_ewa.games import as_payoffs
from axelrod_ewa.learners.ewa.inferences import draw_inference, new_inferences
from axelrod_ewa.learners.ewa.model import build_model
from tests.generators import machines


@pytest.mark.parametrize("rows", [4, 260])
@given(st.lists(machines(4), min_size=1, max_size=4), st.lists(st.integers(0, 3), min_size=1))
def test_mismatches_by_one_turn_and_by_four(rows, rivals, outcomes):
    model = build_model(LearningRule(rivals, len(outcomes)), as_payoffs("chicken"), 0)
    model, inferences = model._replace(replays=model.replays[:rows]), new_inferences(model, 1)
    draw_inference(model, np.array(outcomes, np.uint8), inferences, 0)
    for state, counted in zip(model.rivals.start, inferences.mismatches, strict=True):
        expected = 0
        for own, other in (divmod(outcome, 2) for outcome in outcomes):
            expected += model.rivals.move[state] != other
            state = model.rivals.successor[2 * other + own, state]
        assert counted == expected
