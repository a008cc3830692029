"""Strategies written at random, in the Python that translates."""

import random
import re
import textwrap

HEAD = """\
import enum
import math
import statistics
from collections import Counter, defaultdict, deque

import axelrod as axl
import numpy as np

C, D = axl.Action.C, axl.Action.D
WEIGHTS = {(C, C): 3, (C, D): -1, (D, C): 2.5, (D, D): 0}
GRID = np.array([[0.1, 2], [-3, 0.7]])
Phase = enum.IntEnum("Phase", "EARLY MIDDLE LATE")
"""
_CLASS = """
class {name}(axl.Player):
    classifier = {{**axl.Player.classifier, "stochastic": True}}
    level = 2

    def __init__(self):
        super().__init__()
        self.a, self.b, self.move, self.mode = 0, 1.5, C, "calm"
        self.log, self.recent, self.table = [1], deque(maxlen=3), {{C: 0, D: 1}}
        self.counts, self.rows = defaultdict(int), [[0, 1], [2, 3]]
        self.q, self.visits = np.full((5, 2), 0.1), np.zeros(2, int)
        self.values, self.phase = defaultdict(lambda: np.ones(2)), Phase.EARLY

    @property
    def turn(self):
        return len(self.history)

    def share(self, moves, move=D):
        return moves.count(move) / len(moves) if moves else 0.5

    def strategy(self, opponent):
        x, y, m = 1, 0, C
        if len(self.history) < {warm_up}:
            return {opening}
{body}
        return {last}
"""
# A word in angle brackets stands for any of its own rules. The first two of each are the simplest.
_RULES = {
    "whole": """0|1|2|3|-1|5|self.turn|len(opponent.history)|opponent.defections|self.cooperations
        |<moves>.count(<move>)|len(<moves>)|(<whole> + <whole>)|(<whole> - <whole>)|(<whole> * 2)
        |(<whole> % 3)|(<whole> // 2)|<move>.value|int(<number>)|round(<number>)|self.level
        |sum(1 for h in <moves> if h == <move>)|sum(p != q for p, q in zip(<moves>, <moves>))
        |self._random.randint(1, 4)|min(<whole>, 4)|len(set(<moves>))|(<truth> + <truth>)
        |self.history.state_distribution[<move>, <move>]|math.ceil(<number>)|(<whole> & 5)
        |next((i for i, h in enumerate(reversed(<moves>)) if h is D), 0)|len(<text>)
        |np.argmax(<array>)|<array>.argmin()|self.visits[<move>.value]|(self.phase + 1)
        |opponent.state_distribution.get((<move>, D), 0)|(<array> > <number>).sum()""",
    "number": """x|y|self.a|self.b|<whole>|<whole>|0.5|-2.25
        |(<number> + <number>)|(<number> - <number>)
        |(<number> * <number>)|(<number> / <number>)|(<number> / 3)|(<number> % 2.5)|(-<number>)
        |(<number> // <number>)|(<number> ** 2)|(2 ** (2 - <whole> % 5))|abs(<number>)
        |max(<number>, <number>)
        |(<number> if <truth> else <number>)|(<number> or <number>)
        |self.table[<move>]|sum(<numbers>)
        |self.counts[<move>, <whole> % 2]|self.log[-1]|self.log[<whole>]|self.share(<moves>)
        |WEIGHTS[<move>, <move>]|self.match_attributes["game"].score((<move>, <move>))[0]
        |self._random.random()|max(<numbers>, default=0)|math.sqrt(abs(<number>))|round(<number>, 1)
        |self.rows[<whole> % 2][<move>.value]|self.table.get(<text>, 7)|math.exp(-abs(<number>))
        |sum(WEIGHTS[pair] for pair in zip(self.history[-4:], opponent.history[-4:]))
        |np.log(1 + abs(<number>))|sorted(<numbers> + [0])[0]|Counter(<moves>)[C]
        |self.q[<whole> % 5, <move>.value]|<array>[<whole> % 2]|<array>.max()|np.min(<array>)
        |self.q.sum()|np.mean(<array>)|np.std(<numbers> + [<number>])|np.sum(<numbers> * 3)
        |np.outer(<array>, <array>)[0, 1]|statistics.mean([<whole>, <whole>, 1])
        |max(self.history.state_distribution.values(), default=0)""",
    "array": """self.q[1]|self.visits|self.q[<whole> % 5]|self.q[<move>.value, :]|GRID[<move>.value]
        |self.q.sum(axis=0)|(GRID * <number>).mean(1)|np.array([<number>, <whole>])|(-<array>)
        |(<array> + <array>)|(<number> * <array>)|(<array> / 3)|(<array> ** 2)|<array>.copy()
        |np.exp(-abs(<array>))|np.maximum(<array>, <number>)|np.array(self.values[<move>])""",
    "truth": """(m == C)|(x > y)|(<number> < <number>)|(<number> >= <number>)|(<whole> == <whole>)
        |(<whole> != 2)|(0 < <number> <= 3)|(<move> == <move>)|(<move> is D)|(<move> != <move>)
        |(<truth> and <truth>)|(<truth> or <truth>)|(not <truth>)|(<move> in <moves>)|bool(<moves>)
        |(<moves> == <moves>)|(<moves> != [D, D])|all(h == C for h in <moves>)|(self.turn % 4 == 1)
        |any(n > 2 for n in <numbers>)|(self.mode == "calm")|(<text> < <text>)|("DD" in <text>)
        |(<whole> in (1, 2, 4))|hasattr(self, "late")|(self.turn > 6)|((<move>, <move>) == (C, D))
        |(self._random.random() < 0.3)|isinstance(<number>, int)
        |(getattr(self, "late", None) is None)|(self.phase == Phase.LATE)|(self.phase < 2)""",
    "move": """C|D|m|self.move|opponent.history[-1]|self.history[-1]|opponent.history[-2]
        |opponent.history[0]|<move>.flip()|(<move> if <truth> else <move>)|[C, D, D][self.turn % 3]
        |self._random.random_choice(0.4)|self._random.random_choice(<number>)|(<moves> + [C])[0]
        |self._random.choice([C, D])|max(self.table, key=self.table.get)|opponent.history[<whole>]
        |axl.Action(<whole> % 2)|<moves>[-1]|self._random.choice([D, <move>], p=[0.25, 0.75])
        |self._random.choice(opponent.history)""",
    "moves": """opponent.history[-2:]|self.history[-3:]|opponent.history[-5:]|opponent.history[:3]
        |opponent.history[-4:-1]|opponent.history[:]|self.history[2:]|opponent.history[-<whole>:]
        |[<move>, <move>]|([D] * (<whole> % 7))|<moves>[1:]|<moves>[:-1]|<moves>[::-1]|<moves>[::2]
        |[h.flip() for h in <moves>]|[h for h in <moves> if <truth>]|list(self.recent)
        |opponent.history.coplays[-2:]|list(opponent.history)|<moves>[<whole>:<whole>]""",
    "numbers": """[x, y]|self.log|self.log[-3:]|[<number>, <number>]|[h.value for h in <moves>]
        |list(self.table.values())|[n * 2 for n in <numbers> if n]|list(range(<whole> % 5))
        |self.rows[0]|[n for row in self.rows for n in row]""",
    "text": """self.mode|"angry"|str(<move>)|"".join(map(str, <moves>))|f'''{<whole>}-{m.name}'''
        |(<text> + <text>)[-4:]|str(<moves>)""",
    "simple": """x = <number>|y += <number>|m = <move>|self.a = <number>|self.a += 1|self.b *= 0.5
        |self.a, self.b = self.b, self.a|x, y = y, <number>|self.move = <move>|self.mode = <text>
        |self.log.append(<number>)|self.log = <numbers>[-4:] + [1]|self.recent.append(<move>)
        |self.table[<move>] += <number>|self.counts[<move>, <whole> % 2] += 1|self.late = <number>
        |self.rows[<whole> % 2][0] = <number>|self.level = <whole>|self.log += [<number>]
        |self.table[<text>] = 1; self.table.pop("angry", 0)|x = self.a; self.a = <number>
        |row = self.rows[<move>.value]; row[1] += 1|self.log.insert(0, y); x = self.log.pop()
        |self.q[<whole> % 5, <move>.value] += <number>|self.q[<whole> % 5][0] = <number>
        |self.visits[<move>.value] = <number>|self.visits += <whole>|self.q *= 0.9
        |self.q[<whole> % 5] = <array>|self.q = self.q - <array>|self.values[<move>][1] += <number>
        |view = self.q[0]; view += <array>|del self.log[:-3]|self.log[1:<whole>] = <numbers>[:2]
        |self.phase = Phase.LATE if <truth> else Phase(1 + <whole> % 3)
        |self.rival = opponent; x = self.rival.defections|self.seen = <moves>; y = len(self.seen)
        |self.seen = opponent.history; y = sum(h == D for h in self.seen)""",
}
_COMPOUND = [
    "if <truth>:\n@",
    "if <truth>:\n@\nelse:\n@",
    "if <truth>:\n    return <move>",
    "if self.level > 1000:\n    print(f'{x:.2f}', <moves>)",
    "if <number>:\n@\nelif <truth>:\n@",
    "for m in <moves>:\n@",
    "for i in range(<whole> % 4):\n    y += i\n@",
    "for y in <numbers>[:5]:\n    if <truth>:\n        break\n@\nelse:\n@",
    "for p, q in zip(<moves>, <moves>):\n    if p == q:\n        continue\n@",
    "for i, m in enumerate(<moves>, <whole> % 2):\n    x, y = y, x + i\n@",
    "for i in range(<whole> % 5):\n    x, y = y, x\n@",
    "n = 0\nwhile n < 3 and <truth>:\n    n += 1\n    x += n",
    "try:\n@\nexcept (IndexError, ZeroDivisionError):\n@",
    "def helper(k, by=<number>):\n    nonlocal x\n    x += 1\n    return k * by if <truth> else y\n"
    "y = helper(<number>)",
    "match <move>, <whole> % 3:\n    case axl.Action.C, 0 | 1:\n        x = <number>\n"
    "    case _:\n        m = <move>",
]
# Local numbers are compared too, if they are kept.
_SHOWN = ["", "\nself.x, self.y, self.total = x, y, sum(self.log) + self.rows[0][0]"]
_SHOWN += ["\nself.x, self.y, self.total = x, y, self.q.sum() + self.visits[0]"]
_OPTIONS = {name: [each.strip() for each in rule.split("|")] for name, rule in _RULES.items()}


def strategy_source(name, seed):
    chooser = random.Random(seed)

    def filled(text, depth):
        def choose(found):
            options = _OPTIONS[found[1]]
            return filled(chooser.choice(options if depth else options[:2]), depth - 1)

        return re.sub(r"<([a-z]+)>", choose, text)

    def block(depth):
        statements = [
            chooser.choice(_COMPOUND) if depth and chooser.random() < 0.5 else "<simple>"
            for _ in range(chooser.randint(1, 1 + 2 * depth))
        ]
        text = "\n".join(filled(each, chooser.randint(2, 3)) for each in statements)
        return re.sub("@", lambda _: textwrap.indent(block(depth - 1), "    "), text)

    return _CLASS.format(
        name=name,
        warm_up=chooser.choice([0, 2, 5, 5]),
        opening=chooser.choice(["C", "D", "self._random.random_choice()"]),
        body=textwrap.indent(block(chooser.randint(0, 2)) + chooser.choice(_SHOWN), " " * 8),
        last=filled("<move> if <truth> else <move>", 2),
    )
