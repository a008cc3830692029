"""Our players against the classics, or the built-ins named, in the paper's four games.

python tournaments/classics.py [NAME ...]
"""

import sys

from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    from axelrod_ewa import Tournament

from axelrod_ewa.bridge.players.roster import our_players
from axelrod_ewa.games import PAPER_GAMES, game_title
from axelrod_ewa.plots.style import save_figure

for game in PAPER_GAMES:
    field = sys.argv[1:] or ["classics"]
    result = Tournament(our_players(game) + field, game=game, seed=0).play(curve_bins=10)
    result.save(f"results/classics/{game}")
    save_figure(result.plot().figure, f"results/classics/{game}/ranking")
    print(game_title(game), result.to_frame().round(3).to_string(index=False), "", sep="\n")
