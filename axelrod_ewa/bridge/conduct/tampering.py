"""Whether a user's function might alter a history, or do what cannot be told by reading it."""

import ast
import sys
from functools import cache

from axelrod_ewa.bridge.axelrod_internals import HISTORY_PRIVATES
from axelrod_ewa.bridge.conduct.reachable import FOREIGN_PACKAGES
from axelrod_ewa.translation.source import Definition

SHOWN = ("history", "cooperations", "defections", "state_distribution")
# Ways to reach a variable or an attribute without naming it.
REFLECTION = {
    *("vars", "locals", "globals", "eval", "exec", "setattr", "delattr", "__import__"),
    *("__dict__", "__setattr__", "__getattribute__", "__getstate__", "__setstate__", "__globals__"),
    *("attrgetter", "methodcaller", "import_module", "inspect", "gc", "_getframe", "f_locals"),
}
SETTING_UP = ("__init__", "reset")
_SUSPECT = {*REFLECTION, *HISTORY_PRIVATES, "update_history"}
_ADDING = ("append", "extend")
# A history hands these out as they are, so a change to one is a change to the history.
_EXPOSED = ("coplays", "state_distribution", "__list__")
_READING_METHODS = {"count", "index", "copy", "get", "items", "keys", "values", "most_common"}
_READING_FUNCTIONS = {"len", "list", "tuple", "dict", "set", "sum", "zip", "enumerate", "reversed"}
_WATCHED = {*_SUSPECT, *_ADDING, *_EXPOSED, *SETTING_UP}
_KNOWN_PACKAGES = {*sys.stdlib_module_names, *FOREIGN_PACKAGES, "axelrod"} - REFLECTION


@cache
def parents_in(definition: Definition) -> dict[ast.AST, ast.AST]:
    """Each node of a function, with the one that holds it."""
    return {child: node for node in ast.walk(definition) for child in ast.iter_child_nodes(node)}


@cache
def may_tamper(definition: Definition) -> bool:
    parents, sets_up = parents_in(definition), getattr(definition, "name", "") in SETTING_UP
    return any(_is_suspect(node, parents, sets_up) for node in parents)


def _is_suspect(node: ast.AST, parents: dict[ast.AST, ast.AST], sets_up: bool) -> bool:
    parent = parents[node]
    arguments = parent.args if isinstance(parent, ast.Call) and parent.func is node else None
    match node:
        case ast.Name("getattr"):
            name = arguments[1] if arguments and len(arguments) > 1 else None
            return not isinstance(name, ast.Constant) or name.value in _WATCHED
        case ast.Name(name):
            return name in REFLECTION
        case ast.alias(name):
            module = getattr(parent, "module", None) or name
            return module.partition(".")[0] not in _KNOWN_PACKAGES or name in REFLECTION
        case ast.Attribute(_, "__class__", ast.Store()):
            return True
        case ast.Attribute(owner, name, ast.Store() | ast.Del()) if name in SHOWN:
            return not is_self(owner)
        case ast.Attribute(_, name) if name in _ADDING:
            # A list's method takes one argument, and a history's takes two.
            is_lists = arguments and len(arguments) == 1 and not getattr(parent, "keywords", ())
            return not is_lists or any(isinstance(each, ast.Starred) for each in arguments or ())
        case ast.Attribute(_, name) if name in _EXPOSED:
            return not is_only_read(parent)
        case ast.Attribute(_, name):
            return name in _SUSPECT or (name in SETTING_UP and not sets_up)
    return False


def is_only_read(parent: ast.AST) -> bool:
    match parent:
        case ast.Subscript(ctx=ast.Load()) | ast.Compare() | ast.For() | ast.comprehension():
            return True
        case ast.Attribute(_, name):
            return name in _READING_METHODS
        case ast.Call(ast.Name(name)):
            return name in _READING_FUNCTIONS
    return False


def is_self(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"
