import inspect

from axelrod_ewa.runs.importing import quick_axelrod_import


def test_only_axelrods_sources_and_signatures_are_remembered(monkeypatch):
    class Player:
        def strategy(self, opponent):
            pass

    def own(first=1):
        pass

    Player.strategy.__module__, read, source = "axelrod.player", [], inspect.getsource
    monkeypatch.setattr(inspect, "getsource", lambda code: read.append(code) or source(code))
    with quick_axelrod_import():
        sources = {inspect.getsource(each.strategy) for each in (Player, Player(), Player())}
        assert str(inspect.signature(Player.strategy)) == "(self, opponent)"
        assert str(inspect.signature(Player().strategy)) == "(opponent)"
        assert str(inspect.signature(own)) == "(first=1)"
        own.__defaults__ = (2,)
        assert str(inspect.signature(own)) == "(first=2)"
    assert (sources, read) == ({source(Player.strategy)}, [Player.strategy])
