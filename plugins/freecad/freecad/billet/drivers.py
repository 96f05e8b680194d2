"""Sets the lengths of a Body's features: by expression where named dimensions drive them, and else by value."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import FreeCAD

from . import part as parts
from .linear import TOLERANCE, Linear
from .part import Part

# The hidden property of the VarSet that holds the part as last built, for the sake of its ties.
_RECORD = "BilletPart"
_GROUP = "Dimensions"
_REFERENCE = re.compile(r"(?:<<(.+?)>>|\b(\w+))\.(\w+)")


class _Unlinked(NamedTuple):
    owner: Any
    path: str
    expression: str
    value: float


def find_varset(body: Any) -> Any:
    return next((child for child in body.Group if hasattr(child, _RECORD)), None)


def recorded(body: Any) -> Part:
    """The part that Billet last built in a Body, with the dimensions that the VarSet has now."""
    varset = find_varset(body)
    if varset is None:
        return Part("", [])
    part = parts.from_json(getattr(varset, _RECORD))
    found: dict[str, Any] = {name: getattr(varset, _property(varset, name), None) for name in part.dimensions}
    part = part.without({name for name, value in found.items() if value is None})
    return part.driven({name: float(found[name]) for name in part.dimensions})


def _property(varset: Any, name: str) -> str:
    """A dimension's name, unless expressions would take it for a unit or a constant, as they do `h` and `pi`."""
    try:
        FreeCAD.Units.parseQuantity(name)
    except (ValueError, FreeCAD.Base.ParserError):
        return name + "_" if name in ("true", "false") or callable(getattr(varset, name, None)) else name
    return name + "_"


def expressions(owner: Any) -> dict[str, str]:
    return {path.lstrip("."): text for path, text in owner.ExpressionEngine}


class Drivers:
    """The lengths set in one change to a Body."""

    def __init__(self, body: Any, dimensions: Mapping[str, float]) -> None:
        self.dimensions = dimensions
        # What had to give way, in words for the user.
        self.notes: list[str] = []
        self._pinned: list[tuple[Any, str]] = []
        self._unlinked: list[_Unlinked] = []
        self._varset = find_varset(body)
        self._former = set(recorded(body).dimensions)
        if dimensions and self._varset is None:
            self._varset = body.newObject("App::VarSet", _GROUP)
            self._varset.addProperty("App::PropertyString", _RECORD, "Billet", "", hidden=True)
        for name, value in dimensions.items():
            key = _property(self._varset, name)
            if key not in self._varset.PropertiesList:
                self._varset.addProperty("App::PropertyDistance", key, _GROUP, name.replace("_", " ").capitalize())
            self.set(self._varset, key, Linear(value), retie=False)

    def set(self, owner: Any, path: str, wanted: Linear, retie: bool) -> None:
        self._set(owner, path, expressions(owner).get(path), float(owner.evalExpression("." + path)), wanted, retie)

    def set_constraint(self, sketch: Any, index: int, constraint: Any, wanted: Linear, retie: bool) -> None:
        if wanted.rates or retie or abs(wanted.value - constraint.Value) > TOLERANCE / 100:
            paths = f"Constraints[{index}]", f"Constraints.{constraint.Name}", f"Constraints.<<{constraint.Name}>>"
            old = next(filter(None, map(expressions(sketch).get, paths)), None)
            self._set(sketch, paths[0], old, constraint.Value, wanted, retie, constraint.Type == "Angle")

    def commit(self) -> None:
        """Gives effect to what has been set."""
        # A constraint's value can be set without solving at once, half way through a change, only by an expression.
        for owner in dict(self._pinned):
            owner.recompute()
        for owner, path in self._pinned:
            owner.setExpression(path, None)
        self._pinned.clear()

    def finish(self, part: Part) -> None:
        """Restores the user's expressions where their variables can follow, and records the part."""
        for entry in self._unlinked:
            if self._holds(entry) or any(self._adjusts(entry, *found) for found in self._variables(entry)):
                entry.owner.setExpression(entry.path, entry.expression)
            else:
                self.notes.append(f"{entry.owner.Label}: a value no longer follows the expression {entry.expression}")
        if self._varset is not None:
            setattr(self._varset, _RECORD, parts.to_json(part))
            in_use = " ".join(text for user in self._varset.Document.Objects for text in expressions(user).values())
            for key in (_property(self._varset, name) for name in self._former - set(self.dimensions)):
                if not re.search(rf"\b{key}\b", in_use):
                    self._varset.removeProperty(key)

    def _set(
        self, owner: Any, path: str, old: str | None, now: float, wanted: Linear, retie: bool, is_angle: bool = False
    ) -> None:
        is_ours = old is not None and self._varset is not None and f"{self._varset.Name}." in old
        is_same = abs(wanted.value - now) < TOLERANCE / 100
        if wanted.rates:
            if not is_same or old is None or (retie and is_ours):
                owner.setExpression(path, self._formula(wanted))
        elif not is_same or (retie and is_ours):
            if old is not None and not is_ours:
                self._unlinked.append(
                    _Unlinked(owner, path, old, wanted.value * (57.29577951308232 if is_angle else 1))
                )
            owner.setExpression(path, f"{wanted.value:.12f} {'rad' if is_angle else 'mm'}")
            self._pinned.append((owner, path))

    def _formula(self, wanted: Linear) -> str:
        """Such as `Dimensions.length / 2 - Dimensions.inset + 3 mm`."""
        terms, rest = [], wanted.value
        for name, rate in sorted(wanted.rates.items(), key=lambda entry: entry[1] < 0):
            variable = f"{self._varset.Name}.{_property(self._varset, name)}"
            simple = Fraction(abs(rate)).limit_denominator(48)
            if abs(simple - abs(rate)) < 1e-9:
                size = float(simple)
                text = variable if simple.numerator == 1 else f"{simple.numerator} * {variable}"
                text += "" if simple.denominator == 1 else f" / {simple.denominator}"
            else:
                size = round(abs(rate), 12)
                text = f"{size:.12f} * {variable}"
            terms.append(f"{'-' if rate < 0 else '+'} {text}")
            rest -= self.dimensions[name] * (-size if rate < 0 else size)
        if abs(rest) > 1e-8:
            terms.append(f"{'-' if rest < 0 else '+'} {abs(rest):.9f} mm")
        return " ".join(terms).removeprefix("+ ")

    @staticmethod
    def _holds(entry: _Unlinked) -> bool:
        return abs(float(entry.owner.evalExpression(entry.expression)) - entry.value) < TOLERANCE

    @staticmethod
    def _variables(entry: _Unlinked) -> list[tuple[Any, str]]:
        """The spreadsheet cells and VarSet properties that an expression reads, and that hold plain numbers."""
        document, found = entry.owner.Document, []
        for label, name, key in _REFERENCE.findall(entry.expression):
            for holder in document.getObjectsByLabel(label or name) or filter(None, [document.getObject(name)]):
                if holder.isDerivedFrom("Spreadsheet::Sheet"):
                    cell = holder.getCellFromAlias(key) or key
                    if re.fullmatch(r"=?[-\d.,e ]+[a-zµ\"']*", holder.getContents(cell)):
                        found.append((holder, cell))
                elif holder.isDerivedFrom("App::VarSet") and key not in expressions(holder):
                    found.append((holder, key))
        return found

    def _adjusts(self, entry: _Unlinked, holder: Any, key: str) -> bool:
        """Sets a variable so that an expression gives its new value, unless that would move anything else."""
        is_sheet = holder.isDerivedFrom("Spreadsheet::Sheet")
        start = getattr(holder, key)
        original = holder.getContents(key) if is_sheet else start
        if not is_sheet and isinstance(start, int):
            return False
        sheets = [user for user in holder.InListRecursive if user.isDerivedFrom("Spreadsheet::Sheet")]

        def assign(value: Any) -> float:
            if is_sheet and not isinstance(value, str):
                value = (
                    f"={value:.12g} {'deg' if start.Unit == FreeCAD.Units.Angle else 'mm'}"
                    if hasattr(start, "Unit")
                    else f"{value:.12g}"
                )
            holder.set(key, value) if is_sheet else setattr(holder, key, value)
            for changed in (holder, *sheets):
                changed.recompute()
            return float(entry.owner.evalExpression(entry.expression))

        def others() -> list[Any]:
            users = (user for user in holder.InListRecursive if user is not holder)
            return [user.evalExpression(text) for user in users for text in expressions(user).values()]

        before, now = others(), float(entry.owner.evalExpression(entry.expression))
        if slope := assign(float(start) + 1) - now:
            assign(round(float(start) + (entry.value - now) / slope, 9))
            if self._holds(entry) and others() == before:
                return True
        assign(original)
        return False
