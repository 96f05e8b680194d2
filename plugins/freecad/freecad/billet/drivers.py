"""Sets the lengths of a Body's features: by expression where named dimensions drive them, and else by value."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import FreeCAD

from . import part as parts
from .linear import TOLERANCE, Linear
from .part import Part
from .variables import expressions, make_true, references

# The hidden property of the VarSet that holds the part as last built, for the sake of its ties.
_RECORD = "BilletPart"
_GROUP = "Dimensions"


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
            if make_true(entry.owner, entry.expression, entry.value):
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
        is_renewed = retie and old is not None and self._is_ours(old)
        if abs(wanted.value - now) < TOLERANCE / 100 and not is_renewed and (old or not wanted.rates):
            return
        if old and not is_renewed and not (wanted.rates and self._is_ours(old)):
            self._unlinked.append(_Unlinked(owner, path, old, math.degrees(wanted.value) if is_angle else wanted.value))
        if wanted.rates:
            owner.setExpression(path, self._formula(wanted))
        else:
            owner.setExpression(path, f"{wanted.value:.12f} {'rad' if is_angle else 'mm'}")
            self._pinned.append((owner, path))

    def _is_ours(self, expression: str) -> bool:
        ours = {(self._varset, _property(self._varset, name)) for name in self._former | set(self.dimensions)}
        read = set(references(self._varset.Document, expression)) if ours else set()
        return bool(read) and read <= ours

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
