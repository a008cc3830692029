"""The syntax tree of a live function, provided that it is provably the code that runs."""

import __future__

import ast
import linecache
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda

_FUTURE_FLAGS = __future__.annotations.compiler_flag
_found: dict[CodeType, Definition] = {}


def definition_of(function: FunctionType) -> Definition | None:
    """None if its source is missing, or has been edited since it was imported."""
    code = function.__code__
    if code not in _found:
        for is_reread in (False, True):
            if is_reread:
                linecache.checkcache(code.co_filename)
            text = "".join(linecache.getlines(code.co_filename, function.__globals__))
            if not text and sys.argv[:1] == ["-c"]:
                text = sys.orig_argv[-len(sys.argv)]
            if definition := _matching(code, text):
                _found[code] = definition
                break
    return _found.get(code)


def _matching(code: CodeType, text: str) -> Definition | None:
    """The definition that compiles to this very code."""
    if (tree := _parsed(text)) is None:
        return None
    line, flags = code.co_firstlineno, code.co_flags & _FUTURE_FLAGS
    holders = [each for each in tree.body if _first_line(each) <= line <= (each.end_lineno or 0)]
    # Calls on imported names compile differently in a file than in a notebook, which compiles one
    # statement at a time.
    for holder in holders:
        if any(code in _codes(holder, scope, flags) for scope in (tree, None)):
            return _on_line(code, _definitions(holder)[line, code.co_name])
    return None


def _on_line(code: CodeType, candidates: list[Definition]) -> Definition | None:
    """Of several lambdas on one line, the innermost whose body holds all the code's columns."""
    if len(candidates) == 1:
        return candidates[0]
    starts = [(line, column) for line, _, column, end in code.co_positions() if end]
    holding = [
        each
        for each in candidates
        if isinstance(each, ast.Lambda)
        and starts
        and all(_holds(each.body, *start) for start in starts)
    ]
    return max(holding, key=lambda each: each.col_offset, default=None)


def _holds(node: ast.expr, line: int | None, column: int | None) -> bool:
    place = line or 0, column or 0
    end = node.end_lineno or 0, node.end_col_offset or 0
    return (node.lineno, node.col_offset) <= place < end


@lru_cache(maxsize=256)
def _parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # the import has given them
            return ast.parse(text)
    except SyntaxError:
        return None


@lru_cache(maxsize=1024)
def _codes(statement: ast.stmt, file: ast.Module | None, flags: int) -> frozenset[CodeType]:
    """The code of every function in a statement, compiled after the imports of its file."""
    module = ast.Module([*(_imports(file) if file else ()), statement], [])
    try:
        with warnings.catch_warnings(action="ignore"):
            return frozenset(_inner_codes(compile(module, "", "exec", flags, dont_inherit=True)))
    except SyntaxError:
        return frozenset()


@lru_cache(maxsize=256)
def _imports(file: ast.Module) -> list[ast.stmt]:
    return [
        each
        for each in _statements(file, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
        if isinstance(each, ast.Import | ast.ImportFrom)
        and getattr(each, "module", None) != "__future__"
    ]


def _statements(node: ast.AST, skipped: tuple[type, ...]) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (ast.expr, *skipped)):
            yield child
            yield from _statements(child, skipped)


def _inner_codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _inner_codes(constant)


@lru_cache(maxsize=1024)
def _definitions(statement: ast.stmt) -> dict[tuple[int, str], list[Definition]]:
    """By first line and name."""
    found = defaultdict(list)
    for node in ast.walk(statement):
        if isinstance(node, Definition):
            found[_first_line(node), getattr(node, "name", "<lambda>")].append(node)
    return found


def _first_line(node: ast.stmt | ast.Lambda) -> int:
    return min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
