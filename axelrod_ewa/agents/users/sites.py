"""A place in a user's code where a check, or an operation of ours, is compiled in."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numba
import numpy as np
from llvmlite import ir
from numba import types

from axelrod_ewa.agents.extensions import extending
from axelrod_ewa.agents.users import numba_ir
from axelrod_ewa.agents.users.facts import Facts
from axelrod_ewa.agents.users.stops import Line, Stop, status_of
from axelrod_ewa.checks import InputError

NUMBERS: Any = (types.Boolean, types.Integer, types.Float)
_STATUS = ir.IntType(32)


@dataclass
class Findings:
    """What comes to light once the types are known."""

    refusal: Exception | None = None  # numba buries any error that is raised while it compiles
    written: dict[Hashable, Line] = field(default_factory=dict)  # by origin
    borrowed: dict[str, Line] = field(default_factory=dict)  # attributes that get a constant array
    # Lines that add up a vector (1) or a table (2), and one that may lay a table out by columns.
    ordered: dict[int, Line] = field(default_factory=dict)
    reordering: Line | None = None
    transposes: bool = False


class Operand(NamedTuple):
    type: Any
    facts: Facts = Facts()
    value: Any = None  # in LLVM, once code is being generated

    @property
    def is_number(self) -> bool:
        return isinstance(self.type, NUMBERS)

    @property
    def is_array(self) -> bool:
        return isinstance(self.type, types.Array)

    @property
    def is_float(self) -> bool:
        return isinstance(self.type, types.Float)

    @property
    def is_bool(self) -> bool:
        return isinstance(self.type, types.Boolean)


class Site:
    """It has numba's ``context`` and LLVM's ``builder`` while its code is being generated."""

    context: Any
    builder: Any

    def __init__(self, line: Line, findings: Findings) -> None:
        self.line, self.findings = line, findings

    def intrinsic(
        self,
        generate: Callable[..., Any],
        result_type: Callable[..., Any] | None,
        facts: Sequence[Facts],
    ) -> Any:
        """A function of a tuple of operands. Both callables get this site and those operands."""

        def operation(_: Any, given: Any) -> Any:
            operands = [Operand(*each) for each in zip(map(_bare, given), facts, strict=True)]

            def generate_all(context: Any, builder: Any, _: Any, values: Any) -> Any:
                self.context, self.builder = context, builder
                held = (builder.extract_value(values[0], at) for at in range(len(given)))
                filled = [
                    each._replace(value=context.cast(builder, value, kind, each.type))
                    for each, kind, value in zip(operands, given, held, strict=True)
                ]
                result = generate(self, *filled)
                return result if result_type else context.get_dummy_value()

            return (result_type(self, *operands) if result_type else types.none)(
                given
            ), generate_all

        return extending.intrinsic(operation)

    def refuse(self, reason: str) -> NoReturn:
        self.findings.refusal = self.line.error(InputError, reason)
        raise numba.TypingError(reason)

    def status(self, kind: type[Exception], reason: str) -> int:
        return status_of(Stop(self.line, kind, reason))

    def stop_if(self, condition: Any, kind: type[Exception], reason: str) -> None:
        self.return_if(condition, self.status(kind, reason))

    def return_if(self, condition: Any, status: int) -> None:
        with self.builder.if_then(condition, likely=False):
            self.builder.ret(_STATUS(status))

    def array(self, operand: Operand) -> Any:
        return self.context.make_array(operand.type)(self.context, self.builder, operand.value)

    def shape(self, operand: Operand) -> list[Any]:
        shape = self.array(operand).shape
        return [self.builder.extract_value(shape, axis) for axis in range(operand.type.ndim)]

    def on_stack(self, value: Any) -> Any:
        return numba_ir.cgutils.alloca_once_value(self.builder, value)

    def cast(self, operand: Operand, kind: Any) -> Any:
        return self.context.cast(self.builder, operand.value, operand.type, kind)

    def converted(self, operand: Operand, kind: Any) -> Operand:
        return operand._replace(type=kind, value=self.cast(operand, kind))

    def returned(self, operand: Operand, kind: Any) -> Any:
        """An operand as the result, for which an array needs a reference of its own."""
        value = self.cast(operand, kind)
        self.context.nrt.incref(self.builder, kind, value)
        return value

    def release(self, *operands: Operand) -> None:
        for each in operands:
            self.context.nrt.decref(self.builder, each.type, each.value)

    def whole(self, operand: Operand) -> Any:
        """A whole number or a truth value in 64 bits, with a sign."""
        value = self.cast(operand, types.int64)
        if operand.type == types.uint64:
            self.stop_if(self.builder.icmp_signed("<", value, value.type(0)), *OVERFLOW)
        return value

    def check_fits(self, value: Any, dtype: Any) -> None:
        limits, builder = np.iinfo(dtype), self.builder
        is_low = builder.icmp_signed("<", value, value.type(limits.min))
        is_high = builder.icmp_signed(">", value, value.type(min(limits.max, 2**63 - 1)))
        reason = f"makes a number that does not fit in {limits.dtype}; use a wider type, or int()"
        self.stop_if(builder.or_(is_low, is_high), OverflowError, reason)

    def signature(self, function: Any, *operands: Operand) -> Any:
        kinds = [each.type for each in operands]
        if not (signature := numba_ir.usual_signature(function, kinds)):
            self.refuse(f"cannot compile {function.__name__} of {' and '.join(map(str, kinds))}")
        return signature

    def usual(self, function: Any, *operands: Operand) -> Operand:
        """Call a function as numba would."""
        signature = self.signature(function, *operands)
        values = [self.cast(*each) for each in zip(operands, signature.args, strict=False)]
        values += map(self.context.get_constant_null, signature.args[len(values) :])  # defaults
        result = numba_ir.usual_call(self.context, self.builder, function, signature, values)
        return Operand(signature.return_type, value=result)

    def call(self, function: Any, result: Any, *operands: Operand) -> Any:
        """Call a plain function of ours, which is compiled once for these types."""
        signature = result(*(each.type for each in operands))
        values = [each.value for each in operands]
        return self.context.compile_internal(self.builder, function, signature, values)

    def native(self, name: str, *values: Any) -> Any:
        """Call one of LLVM's functions of floats."""
        kind = values[0].type
        signature = ir.FunctionType(kind, [kind] * len(values))
        function = self.builder.module.declare_intrinsic(f"llvm.{name}", [kind], signature)
        return self.builder.call(function, values)

    def power(self, base: Any, exponent: Any) -> Any:
        """The C library's, as in Python. LLVM's would square by multiplying, and the like."""
        name = "pow" if base.type == ir.DoubleType() else "powf"
        signature = ir.FunctionType(base.type, [base.type] * 2)
        module = self.builder.module
        function = module.globals.get(name) or ir.Function(module, signature, name)
        function.attributes.add("nobuiltin")
        return self.builder.call(function, [base, exponent])

    def is_below(self, value: Any, size: float) -> Any:
        """Whether a float is less than this in size, which NaN is not."""
        return self.builder.fcmp_ordered("<", self.native("fabs", value), value.type(size))


def _bare(kind: Any) -> Any:
    """The type of a value that is not None, and of the number that an IntEnum stands for."""
    kind = types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)
    return kind.dtype if isinstance(kind, types.IntEnumMember) else kind


OVERFLOW = OverflowError, "makes a whole number too large for 64 bits; use a float, or bound it"
