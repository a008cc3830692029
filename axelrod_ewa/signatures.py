"""Signatures and docstrings that spell out the keywords which a function only passes on."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from typing import Any

_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_ENTRY = re.compile(r"^(?=\S)", re.MULTILINE)


class PlayerSignature:
    """A player class's ``__signature__``, which Axelrod's metaclass would otherwise hide."""

    def __get__(self, player: object, kind: Any) -> Signature:
        # A user's own __init__ may do anything with its keywords.
        is_ours = kind.__init__.__module__.startswith("axelrod_ewa.")
        rule = getattr(kind, "default_rule", None) if is_ours else None
        signature = _spelled_out(kind.__init__, settings_of(rule) if rule else None)
        return Signature(list(signature.parameters.values())[1:])


def settings_of(rule: Any) -> list[Parameter]:
    """A rule's settings as keywords, with its own values for their defaults."""
    return [
        Parameter(
            each.name,
            Parameter.KEYWORD_ONLY,
            default=getattr(rule, each.name),
            annotation=each.type,
        )
        for each in dataclasses.fields(rule)
        if each.init
    ]


def keywords_of(*functions: Callable[..., Any]) -> list[Parameter]:
    """The arguments that these take only by keyword."""
    parameters = (each for one in functions for each in inspect.signature(one).parameters.values())
    return [each for each in parameters if each.kind is Parameter.KEYWORD_ONLY]


def spell_out(method: Any, keywords: Iterable[Parameter], *sources: object) -> None:
    """Show ``keywords`` in place of a class method's ``**``, in its signature and its docstring."""
    function = method.__func__
    function.__signature__ = _spelled_out(function, keywords)
    describe_parameters(function, *sources)


def describe_parameters(target: Any, *sources: object) -> None:
    """Give each parameter an entry in the docstring: its own, or else that of a source.

    Any that are left share the docstring's entry for ``**``.
    """
    parts = sections(target)
    entries = {name: text for each in [*sources, target] for name, text in _entries(each).items()}
    names = [name for name in inspect.signature(target).parameters if name != "cls"]
    if left := [name for name in names if name not in entries]:
        description = entries.get("**", "").partition("\n")[2]
        entries |= dict.fromkeys(left, f"{', '.join(left)} : optional\n{description}")
    parts["Parameters"] = "\n".join(dict.fromkeys(entries[name] for name in names))
    target.__doc__ = docstring_of(parts)


def sections(target: object) -> dict[str, str]:
    """The text of a numpydoc docstring by heading. Its opening has the heading ""."""
    opening, *rest = _HEADING.split(inspect.cleandoc(target.__doc__ or ""))
    return dict(zip(["", *rest[::2]], map(str.strip, [opening, *rest[1::2]]), strict=True))


def docstring_of(parts: dict[str, str]) -> str:
    headed = (f"{title}\n{'-' * len(title)}\n{text}" for title, text in parts.items())
    return "\n\n".join(map(str.strip, headed))


def _entries(target: object) -> dict[str, str]:
    entries = map(str.rstrip, _ENTRY.split(sections(target).get("Parameters", ""))[1:])
    return {
        "**" if name.startswith("**") else name: entry
        for entry in entries
        for name in entry.partition(" :")[0].split(", ")
    }


def _spelled_out(function: Callable[..., Any], keywords: Iterable[Parameter] | None) -> Signature:
    signature = inspect.signature(function)
    *named, last = signature.parameters.values()
    if keywords is None or last.kind is not Parameter.VAR_KEYWORD:
        return signature
    new = [each for each in keywords if each.name not in signature.parameters]
    return signature.replace(parameters=[*named, *new])
