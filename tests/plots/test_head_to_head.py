import pandas as pd
from matplotlib.figure import Figure

from axelrod_ewa.plots.head_to_head import plot_curves


def test_players_that_print_alike_have_a_curve_each():
    curves = pd.DataFrame({"player": [0, 0, 1, 1], "last_turn": [5, 10, 5, 10]})
    ax = plot_curves(curves.assign(name="Player", mean_score=range(4)), Figure().subplots())
    assert [line.get_ydata().tolist() for line in ax.lines] == [[0, 1], [2, 3]]
