"""The versions of Axelrod's source that we tested, and what to say of any other."""

import hashlib
from functools import cache
from pathlib import Path

import axelrod as axl

# For each module, its checksums in 4.13.1 and 4.14.0. Before adding one, read what has changed and
# run tests/bridge/check_every_built_in.py.
_TESTED = {
    "action": {"6f9d30dc97eafba7"},
    "player": {"499d472e4fc13a10"},
    "history": {"e349404a9eb017e2", "b8aec481111a3bc7"},
    "random_": {"471717f1eec413eb"},
    "game": {"7bdc3090f3b054d3", "64c78ceda64c71ac"},
    "interaction_utils": {"30fd773405546976", "dcebd008cb03ebc1"},
    "_strategy_utils": {"6f7489235d8133a6"},
    "strategy_transformers": {"e9d63a93c53322ea"},
    "match": {"e4961a68bf8c3b40", "380d8c3609adbc32"},
    "match_generator": {"a1b8324f1e4950c9", "84b3bd6aecbf0be2"},
    "deterministic_cache": {"f9c190609838bc19", "c54c25fdf4ee99ce"},
    "tournament": {"547e166ba9fa485d", "9571c4a7ba54ed1e"},
    "result_set": {"9f683d6f054a5a8c", "7f4f5f61cc404882"},
    "moran": {"1ccc839908ea0a3c", "bbdfa4c7d4506614"},
    "strategies.ann": {"7d23e5294993a140", "de34261a54312518"},
    "strategies.axelrod_first": {"919b122ae7b3dc1a"},
    "strategies.axelrod_second": {"b7559df1ae010381", "213c347e3382feff"},
    "strategies.gobymajority": {"24ed95b9edb9b669"},
    "strategies.hmm": {"bd53ceef8bec7eb6", "df91f5b147e844b3"},
    "strategies.hunter": {"d5364bfea3b82a78"},
    "strategies.meta": {"844db60aea91a34e"},
    "strategies.qlearner": {"a8fb613ae70247e6"},
}
# The modules that play matches, whose rules our tournament and Moran process follow.
PLAY = ("match", "match_generator", "deterministic_cache", "tournament", "result_set", "moran")
_SHARED = [each for each in _TESTED if each not in PLAY and not each.startswith("strategies.")]
_NEWEST_TESTED = "4.14.0"


@cache
def is_tested(module: str = "axelrod.player") -> bool:
    """Whether a module, and those that all strategies rest on, are as we tested them."""
    modules = module.removeprefix("axelrod."), *_SHARED
    return all(_checksum(each) in _TESTED.get(each, ()) for each in modules)


def untested_axelrod(difference: str) -> RuntimeError:
    return RuntimeError(
        f"Axelrod {axl.__version__} {difference} than the versions that axelrod_ewa was tested "
        f"with; upgrade axelrod_ewa, or install axelrod=={_NEWEST_TESTED}"
    )


@cache
def _checksum(module: str) -> str | None:
    file = Path(axl.__file__).parent.joinpath(*module.split(".")).with_suffix(".py")
    source = file.read_text("utf-8") if file.is_file() else ""
    return hashlib.sha256(source.encode()).hexdigest()[:16]
