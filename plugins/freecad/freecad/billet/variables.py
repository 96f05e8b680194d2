"""Keeps a user's expression through an edit, by changing the spreadsheet cell or VarSet property that it reads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import FreeCAD

from .linear import TOLERANCE

_REFERENCE = re.compile(r"(?:<<(.+?)>>|\b([^\W\d]\w*))\.(\w+)")
_PLAIN_CELL = re.compile(r"=?[-\d.,e ]+[a-zµ°\"']*")


def expressions(owner: Any) -> dict[str, str]:
    return {path.lstrip("."): text for path, text in owner.ExpressionEngine}


def references(document: Any, expression: str) -> Iterator[tuple[Any, str]]:
    """The objects that an expression reads, each with the property."""
    for label, name, key in _REFERENCE.findall(expression):
        named = None if label else document.getObject(name)
        yield from ((holder, key) for holder in ([named] if named else document.getObjectsByLabel(label or name)))


def make_true(owner: Any, expression: str, value: float) -> bool:
    """Makes an expression give a value, unless that would move anything else in the document."""

    def error() -> float:
        return float(owner.evalExpression(expression)) - value

    now = error()
    if abs(now) < TOLERANCE:
        return True
    for variable in (_Variable(*found) for found in references(owner.Document, expression)):
        if variable.is_plain():
            before = variable.effects()
            variable.shift(1)
            if slope := error() - now:
                variable.shift(-now / slope)
                if abs(error()) < TOLERANCE and variable.effects() == before:
                    return True
            variable.restore()
    return False


def _is_sheet(holder: Any) -> bool:
    return holder.isDerivedFrom("Spreadsheet::Sheet")


class _Variable:
    def __init__(self, holder: Any, key: str) -> None:
        self._holder = holder
        self._start: Any = getattr(holder, key, None)
        self._key = (holder.getCellFromAlias(key) or key) if _is_sheet(holder) else key
        self._original: Any = holder.getContents(self._key) if _is_sheet(holder) else self._start

    def is_plain(self) -> bool:
        """Whether it is a number that the user typed."""
        if _is_sheet(self._holder):
            return bool(_PLAIN_CELL.fullmatch(self._original))
        is_number = isinstance(self._start, float | FreeCAD.Units.Quantity)
        return is_number and self._holder.isDerivedFrom("App::VarSet") and self._key not in expressions(self._holder)

    def effects(self) -> list[Any]:
        """The values of all the expressions that may depend on it."""
        users = (user for user in self._holder.InListRecursive if user is not self._holder)
        return [user.evalExpression(text) for user in users for text in expressions(user).values()]

    def shift(self, change: float) -> None:
        value = round(float(self._start) + change, 9)
        if not _is_sheet(self._holder):
            self._assign(value)
        elif isinstance(self._start, FreeCAD.Units.Quantity):
            self._assign(f"={FreeCAD.Units.Quantity(value, self._start.Unit)}")
        else:
            self._assign(str(value))

    def restore(self) -> None:
        self._assign(self._original)

    def _assign(self, content: Any) -> None:
        if _is_sheet(self._holder):
            self._holder.set(self._key, content)
        else:
            setattr(self._holder, self._key, content)
        for changed in (self._holder, *filter(_is_sheet, self._holder.InListRecursive)):
            changed.recompute()
