"""Numbers and points that move in proportion to named dimensions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

# Lengths closer than this, in millimetres, are one length.
TOLERANCE = 1e-6
# Points closer than this are one point. The Sketcher's solver may shift them as it makes near relations exact.
NEAR = 1e-4

# By how much some dimensions change.
Changes = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Linear:
    """A float, or a point as a complex number, with its rate of change for each dimension that moves it."""

    value: Any
    rates: Mapping[str, Any] = field(default_factory=dict)

    def __add__(self, other: Linear | complex) -> Linear:
        if not isinstance(other, Linear):
            return Linear(self.value + other, self.rates)
        sums = {name: self.rates.get(name, 0) + other.rates.get(name, 0) for name in {**self.rates, **other.rates}}
        return Linear(self.value + other.value, significant(sums))

    def __sub__(self, other: Linear | complex) -> Linear:
        return self + other * -1

    def __mul__(self, factor: complex) -> Linear:
        return self.map(lambda number: number * factor)

    def map(self, function: Callable[[Any], Any]) -> Linear:
        """The result of a function that is itself linear."""
        return Linear(function(self.value), significant({name: function(rate) for name, rate in self.rates.items()}))

    def at(self, changes: Changes) -> Any:
        return self.value + sum(rate * changes.get(name, 0) for name, rate in self.rates.items())


def significant(rates: Mapping[str, Any]) -> dict[str, Any]:
    return {name: rate for name, rate in rates.items() if abs(rate) > 1e-9}


def nudges(dimensions: Mapping[str, float]) -> dict[str, float]:
    """Small changes in no simple ratio, so that what survives them all holds for any values."""
    golden = (5**0.5 - 1) / 2
    return {
        name: (abs(value) + 1) * (0.5 + index * golden % 1) / 100
        for index, (name, value) in enumerate(dimensions.items())
    }
