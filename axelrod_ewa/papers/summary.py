"""The overall finding of a reproduction, drawn from its claims."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from axelrod_ewa.papers.claims import Claim, Verdict

ON_FAILURE = (
    "A failed claim is a finding about the paper as we read it, not an error of the program."
)


@dataclass(frozen=True)
class MainResult:
    """One of the paper's main results, with the claims that test it."""

    statement: str
    claims: Sequence[Claim]

    @property
    def verdict(self) -> str:
        verdicts = {claim.verdict for claim in self.claims}
        if len(verdicts) == 1:
            return verdicts.pop()
        clear = verdicts - {"unclear"}
        return f"{clear.pop()} where clear" if len(clear) == 1 else "holds in part"


def main_results(claims: Sequence[Claim]) -> list[MainResult]:
    statements = dict.fromkeys(claim.main_result for claim in claims if claim.main_result)
    return [
        MainResult(statement, [claim for claim in claims if claim.main_result == statement])
        for statement in statements
    ]


def tally(claims: Iterable[Claim]) -> dict[Verdict, int]:
    verdicts = [claim.verdict for claim in claims]
    return {verdict: verdicts.count(verdict) for verdict in get_args(Verdict)}


def tally_text(claims: Sequence[Claim]) -> str:
    holds, fails, unclear = tally(claims).values()
    return (
        f"Of {len(claims)} claims, {holds} {'holds' if holds == 1 else 'hold'}, "
        f"{fails} {'fails' if fails == 1 else 'fail'} and "
        f"{unclear} {'is' if unclear == 1 else 'are'} unclear."
    )


def terminal_text(claims: Sequence[Claim], scale: str, report: Path) -> str:
    """Each claim and each main result with its verdict first, and the tally last."""
    details = "\n".join(
        f"{claim.verdict:8} {claim.source}: {claim.statement}\n"
        f"{'':8}   {claim.measure}: paper {claim.paper}, ours {claim.ours}"
        for claim in claims
    )
    results = "\n".join(f"{each.verdict:18} {each.statement}" for each in main_results(claims))
    return (
        f"{details}\n\nThe paper's main results:\n{results}\n\n"
        f"{scale}\nReport: {report}\n{tally_text(claims)} {ON_FAILURE}"
    )


def json_fields(claims: Sequence[Claim], report: Path) -> dict[str, Any]:
    return {
        "report": report,
        "tally": tally(claims),
        "main_results": [
            {"result": each.statement, "verdict": each.verdict} for each in main_results(claims)
        ],
        "claims": [claim.record() for claim in claims],
    }
