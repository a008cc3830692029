"""Learning rules in the match loop, beside the same rule as a plain Axelrod player. CPU time."""

import time
from functools import partial

import numpy as np
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl


class RegretMatching(ewa.Agent):
    """The rule of docs/how-to/own-rule.md."""

    discount: float = 1.0

    def setup(self, match):
        self.payoffs = match.payoffs
        self.regret = np.zeros(2)

    def act(self):
        for_c, for_d = max(self.regret[0], 0), max(self.regret[1], 0)
        return for_c / (for_c + for_d) if for_c + for_d > 0 else 0.5

    def observe(self, own, other):
        for move in range(2):
            missed = self.payoffs[move, other] - self.payoffs[own, other]
            self.regret[move] = self.discount * self.regret[move] + missed


class PlainRegretMatching(axl.Player):
    """The same on Python's lists, which are quicker there than arrays."""

    name = "RegretMatching"
    classifier = axl.Random.classifier

    def __init__(self, discount=1.0):
        super().__init__()
        self.discount, self.regret = discount, [0.0, 0.0]

    def receive_match_attributes(self):
        self.payoffs = self.match_attributes["game"].A.tolist()

    def strategy(self, opponent):
        if self.history:
            own, other = self.history[-1].value, opponent.history[-1].value
            for move in range(2):
                missed = self.payoffs[move][other] - self.payoffs[own][other]
                self.regret[move] = self.discount * self.regret[move] + missed
        for_c, for_d = max(self.regret[0], 0), max(self.regret[1], 0)
        return self._random.random_choice(for_c / (for_c + for_d) if for_c + for_d > 0 else 0.5)


def own_rule():
    start = time.process_time()
    RegretMatching().player()._seated()
    report("Compiling regret matching", f"{time.process_time() - start:.2f} s")
    classics = [axl.TitForTat(), axl.Grudger(), axl.Alternator(), axl.Random()]
    for what, others, noise in (("alone", [], 0), ("with 4 classics, 5% noise", classics, 0.05)):
        scores = []

        def play(tournament, kind, others=others, noise=noise, scores=scores):
            players = [kind(discount) for discount in (0.8, 0.9, 0.99, 1.0)] + others
            each = tournament(players, game=ewa.Chicken(), noise=noise, repetitions=50, seed=1)
            scores.append(each.play(progress_bar=False).scores)

        slow = best_seconds(lambda: play(axl.Tournament, PlainRegretMatching), 2)
        quick = best_seconds(lambda: play(ewa.Tournament, RegretMatching), 5)
        if scores[0] != scores[-1]:
            raise SystemExit(f"{what}: the scores differ")
        report(
            f"4 regret matchers {what}, 50 repetitions",
            f"{quick:.3f} s, {slow / quick:.0f}× Axelrod",
        )


def simulations():
    for what, pairs, rules, options in [
        ("two Q-learners", 2000, (ewa.QLearning(),), {}),
        ("two Q-learners, 5% noise", 2000, (ewa.QLearning(),), {"noise": 0.05}),
        ("EWA-lite against Grudger", 2000, (ewa.LearningRule(), axl.Grudger()), {}),
        ("two with recent beliefs", 1000, (ewa.LearningRule(beliefs="recent"),), {}),
        ("250 supergames of 4 turns", 1000, (), {"supergames": [4] * 250}),
        ("EWA-lite against Inverse, a program", 50, (ewa.LearningRule(), axl.Inverse()), {}),
    ]:

        def run(pairs=pairs, rules=rules, options=options):
            ewa.simulate("chicken", *rules, pairs=pairs, workers=1, progress_bar=False, **options)

        report(f"simulate, {what}", f"{1e6 * best_seconds(run) / pairs:,.0f} ns per turn")


def planners():
    games = (ewa.Payoffs([[3, 0], [5 + at, 1]], [[3, 4], [0, 2]]) for at in range(9))
    for rule in (ewa.BayesianTeaching(), ewa.SPlusPlusLearning()):

        def run(game, opponent, pairs, noise=0, rule=rule):
            sizes = {"pairs": pairs, "turns": 200, "workers": 1}
            ewa.simulate(game, rule, opponent, noise=noise, progress_bar=False, **sizes)

        run("chicken", "Grim", 1)
        seconds = best_seconds(lambda: run(next(games), "Grim", 1))
        report(f"{rule.name}, setting up for a new asymmetric game", f"{1e3 * seconds:.0f} ms")
        for what, opponent, noise in (
            ("a random player", 0.5, 0),
            ("itself", rule, 0),
            ("itself, 5% noise", rule, 0.05),
        ):
            seconds = best_seconds(partial(run, "chicken", opponent, 100, noise)) / 100
            report(f"{rule.name}, 200 turns against {what}", f"{1e3 * seconds:.2f} ms")


if __name__ == "__main__":
    own_rule()
    simulations()
    planners()
