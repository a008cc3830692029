"""The probe of Ashlock's fingerprint, as Axelrod makes it."""

import axelrod as axl
from axelrod.strategy_transformers import DualTransformer, JossAnnTransformer

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.in_python.live_seat import Performer
from axelrod_ewa.bridge.seating.compiled_player import CompiledPlayer
from axelrod_ewa.machines.tables import NoTableError, Table
from axelrod_ewa.match_settings import MatchSettings


def probe_player(probe: axl.Player, x: float, y: float) -> axl.Player:
    if x + y >= 1:
        kind = DualTransformer()(JossAnnTransformer((1 - x, 1 - y))(type(probe)))
    else:
        kind = JossAnnTransformer((x, y))(type(probe))
    return kind(**probe.init_kwargs)


def probe_table(probe: axl.Player, strategy: object, match: MatchSettings) -> Table:
    settings = AxelrodSettings(match.told["game"], match.turns)
    if isinstance(strategy, axl.Player) and not Performer(strategy, settings).may_face_compiled:
        raise NoTableError("the strategy may ask more of the probe than its moves")
    # The probe's moves are overruled just as noise would overrule them.
    return CompiledPlayer(probe, settings.from_seat(1)).exact_table(is_noisy=True).table
