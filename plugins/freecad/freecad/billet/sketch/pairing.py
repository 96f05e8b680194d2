"""Which curves of a sketch become which, so that their constraints and the faces made from them live on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from ..curves import Edge, Loop, Places, anticlockwise, bounds, cross, dot, is_circle
from ..linear import NEAR, TOLERANCE

Scaling = Callable[[complex], complex]


def same_loops(one: list[Loop], other: list[Loop]) -> bool:
    """Whether two sets of loops are the same curves, whatever their order, direction and first vertex."""
    return len(one) == len(other) and len(_unchanged(*(list(map(anticlockwise, s)) for s in (one, other)))) == len(one)


def pair(old: list[Loop], new: list[Loop]) -> list[Loop]:
    """The new loops, anticlockwise, with the `source` of the old curve that each curve continues, if any."""
    old = list(map(anticlockwise, old))
    new = [[replace(curve, source=None) for curve in anticlockwise(loop)] for loop in new]
    if not old:
        return new
    pairs = _unchanged(old, new)
    # A circle that is only resized needs no search, which matters where there are thousands.
    circles = [Places((loop[0].centre.value, i) for i, loop in enumerate(s) if is_circle(loop)) for s in (old, new)]
    for centre in (loop[0].centre.value for loop in new if is_circle(loop)):
        match circles[0].near(centre), circles[1].near(centre):
            case [earlier], [later]:
                pairs[later] = earlier, new[later]
    # Compared within their own bounds, the loops of a sketch that was stretched or moved still line up.
    scalings = _scaling(old), _scaling(new)
    taken = {index for index, _ in pairs.values()}
    options = [
        (_gap(former, turned, *scalings), later, earlier, turned)
        for later, loop in enumerate(new)
        if later not in pairs
        for earlier, former in enumerate(old)
        if earlier not in taken
        for turned in _alignments(former, loop)
    ]
    for _, later, earlier, turned in sorted(options, key=lambda option: option[:3]):
        if later not in pairs and earlier not in taken:
            pairs[later] = earlier, turned
            taken.add(earlier)

    spare = [edge for index, loop in enumerate(old) if index not in taken and not is_circle(loop) for edge in loop]

    def continued(edge: Edge) -> Edge:
        former = next((former for former in spare if _overlap(former, edge)), None)
        if former is None:
            return edge
        spare.remove(former)
        return replace(edge, source=former.source)

    for later, loop in enumerate(new):
        if later in pairs:
            earlier, turned = pairs[later]
            new[later] = [replace(now, source=was.source) for was, now in zip(old[earlier], turned, strict=True)]
        elif not is_circle(loop):
            new[later] = list(map(continued, loop))
    return new


def _marks(loop: Loop) -> list[complex]:
    """Points that fix a loop."""
    if is_circle(loop):
        centre, spoke = loop[0].centre.value, loop[0].radius.value * (1 + 1j)
        return [centre - spoke, centre + spoke]
    return [point for edge in loop for point in (edge.start.value, edge.middle)]


def _pattern(loop: Loop) -> list[int]:
    return [] if is_circle(loop) else [(edge.bulge > 0) - (edge.bulge < 0) for edge in loop]


def _alignments(old: Loop, new: Loop) -> Iterator[Loop]:
    """The new loop from each first edge that makes its lines and arcs come in the old one's order."""
    if len(old) == len(new):
        wanted = _pattern(old)
        yield from (turned for i in range(len(new)) if _pattern(turned := new[i:] + new[:i]) == wanted)


def _unchanged(old: list[Loop], new: list[Loop]) -> dict[int, tuple[int, Loop]]:
    """For each new loop that is also an old one: the old one's index, and itself from the same first edge."""
    firsts = Places((_marks(loop)[0], index) for index, loop in enumerate(old))
    pairs = {}
    for later, loop in enumerate(new):
        for first, mark in enumerate(_marks(loop)[::2]):
            for earlier in firsts.near(mark):
                turned = loop[first:] + loop[:first]
                if _pattern(turned) == _pattern(old[earlier]) and all(
                    abs(a - b) < NEAR for a, b in zip(_marks(turned), _marks(old[earlier]), strict=True)
                ):
                    pairs[later] = earlier, turned
    return pairs


def _scaling(loops: list[Loop]) -> Scaling:
    corners = [corner for loop in loops for corner in bounds(loop)]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    left, bottom = min(xs), min(ys)
    width, height = max(xs) - left + 1, max(ys) - bottom + 1
    return lambda point: complex((point.real - left) / width, (point.imag - bottom) / height)


def _gap(old: Loop, new: Loop, old_scaling: Scaling, new_scaling: Scaling) -> float:
    gaps = [abs(old_scaling(a) - new_scaling(b)) for a, b in zip(_marks(old), _marks(new), strict=True)]
    return sum(gaps) / len(gaps)


def _overlap(old: Edge, new: Edge) -> bool:
    """Whether two edges share a stretch of one line, or lie on one circle."""
    start, along = old.start.value, old.end.value - old.start.value
    if old.bulge or new.bulge:
        if old.bulge * new.bulge <= 0:
            return False
        centre = old.centre.value
        return abs(new.centre.value - centre) + abs(abs(new.start.value - centre) - abs(start - centre)) < TOLERANCE
    ends = [new.start.value - start, new.end.value - start]
    first, last = (dot(along, end) / abs(along) ** 2 for end in ends)
    return all(abs(cross(along, end)) < TOLERANCE * abs(along) for end in ends) and max(first, 0) < min(last, 1)
