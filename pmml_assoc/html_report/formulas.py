"""The measures' formulas as JavaScript, so that a page carries three counts for a rule and not every measure.

Each formula is written once, in `measures`. Called with names in place of numbers, it spells itself out.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..measures import FORMULAS, FURTHER_MEASURES, MEASURES

_ARGUMENTS = ("both", "antecedent", "consequent", "n")
_FUNCTIONS: dict[np.ufunc, str] = {np.maximum: "Math.max"}


def _operator(sign: str) -> Callable[[_Expression, object], _Expression]:
    return lambda left, right: _Expression(f"({left} {sign} {right})")


@dataclass(frozen=True)
class _Expression:
    """JavaScript that gives a number. Arithmetic on it gives a longer expression."""

    text: str

    __add__ = _operator("+")
    __sub__ = _operator("-")
    __mul__ = __rmul__ = _operator("*")
    __truediv__ = _operator("/")
    __pow__ = _operator("**")

    def __abs__(self) -> _Expression:
        return _Expression(f"Math.abs({self})")

    def __array_ufunc__(self, function: np.ufunc, method: str, *inputs: object) -> _Expression:
        return _Expression(f"{_FUNCTIONS[function]}({', '.join(map(str, inputs))})")

    def __str__(self) -> str:
        return self.text


def formulas_module() -> str:
    """A JavaScript module with each measure's formula, and the names of the two kinds of measure."""
    lines = [
        f"export const MEASURES = {list(MEASURES)};",
        f"export const FURTHER_MEASURES = {list(FURTHER_MEASURES)};",
        "export const FORMULAS = {};",
    ]
    for name in (*MEASURES, *FURTHER_MEASURES):
        body = FORMULAS[name](*map(_Expression, _ARGUMENTS))
        lines.append(f"FORMULAS.{name} = ({', '.join(_ARGUMENTS)}) => {body};")
    return "\n".join(lines)
