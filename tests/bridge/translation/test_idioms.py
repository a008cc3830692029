"""Small pieces of Python, each held to what Python itself gives, or refused at its own line."""

import re
import textwrap

import axelrod as axl
import pytest

import axelrod_ewa as ewa
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.seating.compiled_player import CompiledPlayer
from tests.bridge.translation.random_strategies import HEAD
from tests.bridge.translation.replaying import module_of, turns_alike
from tests.oracles.axelrod_tournament import differences, play_both

SOURCE = """
SHARED = []

class Mine(axl.Player):
    name, classifier, log = "Mine", axl.Random.classifier, []

    def __init__(self):
        super().__init__()
        {set_up}

    def strategy(self, opponent):
        if not self.history:
            return C
        a, b, r = self.history[-1].value, opponent.history[-1].value, self._random.random()
{body}
        return C if r < 0.5 else D
"""


@pytest.fixture
def written(tmp_path):
    def player(set_up, body):
        source = HEAD + SOURCE.format(set_up=set_up, body=textwrap.indent(body, " " * 8))
        return module_of(source, tmp_path, "idiom").Mine()

    return player


def turns_played(player, turns):
    settings = AxelrodSettings(turns=turns, noise=0.1)
    compiled = CompiledPlayer(player, settings)
    program = compiled.seated(compiled.version, links={})
    return turns_alike(player, program, settings, 1, compiled.version.translated.attribute_cells)


@pytest.mark.parametrize(
    ("set_up", "body"),
    [
        ("self.l = []", "self.l.append(r); self.x, self.y = np.mean(self.l), np.std(self.l)"),
        (
            "self.q = np.zeros((30, 11))",
            "self.q[len(self.history) % 30, int(r * 11)] += r\n"
            "self.x, self.y = self.q.sum(), self.q.sum(axis=1)[3]",
        ),
        ("self.q = np.zeros(2, int)", "self.q[a] = 7 * r - 3; self.x = self.q[b]"),
        ("self.q = np.zeros(2, int)", "self.q += r"),
        ("self.q = np.zeros(2, bool)", "self.q[a] = r * b; self.x = self.q.max()"),
        ("self.q = self.same = np.zeros(2)", "self.q += r; self.x = self.same[0]"),
        (
            "self.q = np.zeros(2); self.f = lambda q=self.q: q[0]",
            "self.q[a] += r; self.x = self.f()",
        ),
        (
            "self.q, self.last = np.zeros((2, 2, 2)), None",
            "if self.last: self.q[self.last][a] += r; self.q[self.last + (b,)] -= 1\n"
            "self.last = a, b; self.x = np.max(self.q[self.last])",
        ),
        (
            "self.q = np.zeros(2)",
            "self.q[a] += r - 0.5; odds = np.exp(self.q / 2); self.x = odds[0]\n"
            "self.y = self._random.choice([0, 1], p=odds / odds.sum())\n"
            "self.z = self._random.choice(np.flatnonzero(self.q == self.q.max()))",
        ),
        (
            "self.phase, self.q = Phase.EARLY, np.zeros((4, 2))",
            "self.phase = Phase(1 + a + b); self.q[self.phase, a] += 1; self.x = self.q.max()",
        ),
        (
            "self.rival = None",
            "self.rival = self.rival or opponent; self.x = self.rival.defections",
        ),
        ("pass", "self.x = self.state_distribution.get((D, D)) is None"),
    ],
)
def test_its_numbers_are_pythons_to_the_last_bit(set_up, body, written):
    assert turns_played(written(set_up, body), 300) == 300


@pytest.mark.parametrize(
    ("set_up", "body"),
    [
        ("self.q = [np.ones(1), 0]", "self.x = 2 if self.q[int(r > 1)] == 1 else 3"),
        ("self.q = [np.zeros(1)]", "self.q[0][0] = 0; self.x = 1 if self.q[int(r > 1)] else 2"),
        ("self.q = np.ones((2, 2))", "self.q[a == b] = 0; self.x = self.q.sum()"),
        ("self.q = np.ones((9, 2)) / 7", "self.q[a, b] = r; self.x = self.q.sum(0)[0]"),
    ],
)
def test_it_gives_up_where_an_array_is_unlike_a_list(set_up, body, written):
    assert turns_played(written(set_up, body), 9) == 1


def test_a_kept_history_goes_stale_when_its_owner_replaces_it(written):
    body = "self.seen = self.seen or opponent.history\nreturn D if len(self.seen) > 3 else C"
    dual = axl.strategy_transformers.DualTransformer()(axl.Grudger)
    players = [written("self.seen = None", body), dual()]
    assert differences(*play_both(players, turns=9, repetitions=2, seed=1)) == []


def test_a_print_costs_nothing_until_it_is_reached(written, capsys):
    players = [written("pass", "if b: print(f'{0.5 + b:.2f}')"), axl.Cooperator(), axl.Defector()]
    assert turns_played(written("pass", "if r > 1: print(f'{r:.2f}')"), 9) == 9
    ewa.Tournament(players, turns=3, repetitions=2, edges=[(0, 1), (0, 2)]).play()
    assert capsys.readouterr().out == "1.50\n" * 4


@pytest.mark.parametrize(
    ("set_up", "body", "construct"),
    [
        ("pass", "SHARED.append(1)", "changing a list that outlasts the match"),
        ("pass", "self.log += [1]", "changing a list that outlasts the match"),
        ("pass", "type(self).calls = 1", "setting calls on a class"),
        ("pass", "np.random.rand()", "a call of .*rand"),
        ("pass", "print(end='')", "a call of print"),
        ("pass", "if r > 1: '{'.format(self.defections)", "code that would raise ValueError.*"),
        ("pass", "np.mean([r], dtype=float)", "a call of np.mean with these arguments"),
        ("self.x = math.nan", "self.x += 1", "the number nan"),
        ("self.q = GRID[0]", "self.q[a] += 0", "changing a NumPy array .* outlasts the match"),
        ("self.q = np.ones(2, np.int8)", "self.q[a] = 1", "changing a NumPy array of 2 int8"),
        ("self.q = np.ones((2, 2)); self.row = self.q[0]", "self.row[a] += 1", "a view, .*"),
        ("self.d = defaultdict(lambda: SHARED)", "self.d[a].append(1)", "a defaultdict whose .*"),
        ("pass", "self.rival = getattr(self, 'rival', opponent)", "keeping the opponent for .*"),
    ],
)
def test_a_refusal_names_the_file_the_line_and_the_construct(set_up, body, construct, written):
    player = written(set_up, body)
    reason = ewa.Tournament([player, axl.Grudger()], turns=2).play().not_compiled["Mine"]
    code = type(player).strategy.__code__
    place = f"{code.co_filename}, line {code.co_firstlineno + 4}: "
    assert re.fullmatch(re.escape(place) + construct, reason)


@pytest.mark.parametrize(
    "set_up",
    [
        "self.x = np.random.rand()",
        "self.classifier['inspects_source'] = True",
        "self.clone = self.clone",
        "self._history = axl.history.LimitedHistory(2)",
        "SHARED.append(1)",
    ],
)
def test_a_refusal_of_the_whole_class_names_its_file_and_a_line(set_up, written):
    player = written(set_up, "pass")
    (reason,) = ewa.Tournament([player, axl.Grudger()], turns=2).play().not_compiled.values()
    assert re.fullmatch(r".*idiom\.py, line \d+: \w.{10,}", reason)
