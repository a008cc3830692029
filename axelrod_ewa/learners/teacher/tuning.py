"""The teacher's fixed numbers. docs/findings/teacher.md says how they were tuned."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """Payoffs are scaled to run from 0 to 1."""

    discount: float = 0.986
    curiosity: float = 0.21
    error: float = 0.013  # the chance, beside noise, that an opponent departs from its model
    drift: float = 0.0019  # the share of belief among tables that returns to the prior each turn
    doubt: float = 0.00023  # the same among the hypotheses
    neglect_rate: float = 0.05  # how soon advice that is not taken grows loud
    humility: float = 0.82  # what a wrong forecast leaves of that loudness

    # The prior odds of each hypothesis against that of a table.
    habit_odds: float = 0.1
    learner_odds: float = 0.12
    copy_odds: float = 0.048

    # The prior odds of each family of tables against the machines of one or two states.
    three_state_odds: float = 0.26
    memory_one_odds: float = 1.7
    memory_two_odds: float = 0.22
    memory_three_odds: float = 0.34
    tally_odds: float = 0.81
    spell_odds: float = 0.38
    cycle_odds: float = 0.22
    follower_odds: float = 0.1

    # The odds that a table keeps to the fair convention, and that it also enforces it.
    keeping_odds: float = 0.97
    enforcing_odds: float = 4.3
    sharpness: float = 7.8  # how fast those priors fall with the payoff that a table wastes

    habit_memory: float = 0.976  # what a count is multiplied by when its context recurs
    habit_backing: float = 2.7  # how many observations a shorter context's estimate is worth
    habit_optimism: float = 0.088  # the bonus for a context that has never been seen

    # A contented learner starts afresh with a chance of 1 / (settling + settling_rate × turn).
    settling: float = 70.0
    settling_rate: float = 0.22
    impatience: float = 0.081  # what each unit of its discontent adds to that chance
    generosity: float = 0.067  # the chance of a move towards the policy's aim, once off it
    learner_sensitivity: float = 16.0  # of a learner's logit choice among rules
    policy_patience: float = 79.0  # how many turns of experience a policy's promise is worth
    temptation: float = 0.26  # the weight of a shortcut to the aim, against a lapse
    policy_stake: float = 0.0075  # what one lapse from a policy costs in every later turn
