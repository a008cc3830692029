from axelrod_ewa.bridge.named_players import FIELDS
from axelrod_ewa.strategies.entries import as_player
from axelrod_ewa.strategies.resolution import is_field, listed


def as_players(entries):
    """With every member of each field, untried."""
    players = []
    for entry in listed("players", entries):
        players += (
            [kind() for kind in FIELDS[entry]] if is_field(entry) else [as_player(entry, False)]
        )
    return players
