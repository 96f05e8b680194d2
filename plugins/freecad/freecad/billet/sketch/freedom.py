"""Which constraints take away freedom that the others leave, found by sparse Gaussian elimination."""

from __future__ import annotations

import heapq
from collections.abc import Container

from .rules import WHOLE, Ref, Rule, State, measure

# A point's x (1) or y (1j).
Unknown = tuple[Ref, complex]
# The coefficients of an equation in small movements. Its constant is under None.
Row = dict[Unknown | None, float]

_STEP = 1e-6


def linearise(rule: Rule, at: State, movable: Container[int], target: float | None = None) -> list[Row]:
    """The rule's equations about a state. With a target, they have constants that ask for it."""
    values = measure(rule, at)
    rows: list[Row] = [{} if target is None else {None: target - value} for value in values]
    for ref in ((index, point) for index in dict(rule.refs) if index in movable for point in range(4)):
        if ref in at:
            place = at[ref]
            for axis in (1,) if ref[1] == WHOLE else (1, 1j):
                at[ref] = place + _STEP * axis
                for row, moved, value in zip(rows, measure(rule, at), values, strict=True):
                    if moved != value:
                        row[ref, axis] = (moved - value) / _STEP
            at[ref] = place
    return rows


def _largest(row: Row) -> tuple[float, Unknown | None]:
    # Of equal coefficients the last geometry's is taken: "equal to the first" then leaves the first as it is.
    entries = ((abs(factor), unknown) for unknown, factor in row.items() if unknown)
    return max(entries, key=lambda entry: (round(entry[0], 4), entry[1][0]), default=(0.0, None))


class Equations:
    """A set of independent equations, each solved for one unknown."""

    def __init__(self) -> None:
        self._rows: list[tuple[Unknown, Row]] = []
        self._solved: dict[Unknown | None, int] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, rows: list[Row], margin: float) -> bool:
        """Takes all the rows or, if one follows from the rest to within `margin`, none."""
        count = len(self)
        for row in rows:
            scale, row = _largest(row)[0], self._reduced(row)
            size, unknown = _largest(row)
            if unknown is None or size <= margin * scale:
                while len(self) > count:
                    del self._solved[self._rows.pop()[0]]
                return False
            pivot = row.pop(unknown)
            self._solved[unknown] = len(self)
            kept = {key: factor / pivot for key, factor in row.items() if not key or abs(factor) > 1e-7 * size}
            self._rows.append((unknown, kept))
        return True

    def solution(self) -> dict[Unknown, float]:
        """Unknowns that no equation was solved for stay at zero."""
        found: dict[Unknown, float] = {}
        for unknown, row in reversed(self._rows):
            found[unknown] = row.get(None, 0) - sum(factor * found.get(key, 0) for key, factor in row.items() if key)
        return found

    def _reduced(self, row: Row) -> Row:
        row = dict(row)
        pending = sorted(self._solved[key] for key in row if key in self._solved)
        while pending:
            unknown, other = self._rows[heapq.heappop(pending)]
            multiple = row.pop(unknown)
            for key, factor in other.items():
                if key not in row and key in self._solved:
                    heapq.heappush(pending, self._solved[key])
                row[key] = row.get(key, 0) - multiple * factor
        return row


def settle(at: State, movable: Container[int], wishes: list[tuple[Rule, float]]) -> State:
    """Moves some geometry, by Newton's method, until rules measure what is wished. Earlier wishes win."""
    at = dict(at)
    for _ in range(30):
        equations = Equations()
        for rule, target in wishes:
            for row in linearise(rule, at, movable, target):
                equations.add([row], 1e-4)
        movements = equations.solution()
        for (ref, axis), distance in movements.items():
            at[ref] += distance * axis
        if all(abs(distance) < 1e-11 for distance in movements.values()):
            break
    return at
