"""Billet's C library, through ctypes. Parts cross as their JSON. Any thread may call, and calls release the GIL."""

from __future__ import annotations

import ctypes
import os
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import POINTER, Structure, byref, c_bool, c_char_p, c_double, c_size_t, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .errors import BilletError, Cancelled

# These constants and the structures below follow include/billet.h.
_ABI_VERSION = 1
_CANCELLED = 9
_COARSE = 1
_JOBS = ("generate", "text", "edit")
_QUANTITIES = ("length", "area", "volume")
DEVICES = ("auto", "cpu", "cuda")

_FILE = {"win32": "billet.dll", "darwin": "libbillet.dylib"}.get(sys.platform, "libbillet.so")
_Progress = ctypes.CFUNCTYPE(c_bool, c_void_p, c_double)


def _structure(**fields: Any) -> Any:
    return type("Structure", (Structure,), {"_fields_": list(fields.items())})


_Doubles = POINTER(c_double)
_Error = _structure(code=c_uint32, message=c_char_p)
_Bytes = _structure(data=c_void_p, size=c_size_t)
_Dimension = _structure(name=c_char_p, value=c_double)
_Sentences = _structure(items=POINTER(c_char_p), count=c_size_t)
_Report = _structure(area=c_double, volume=c_double, understood=_Sentences, assumed=_Sentences, unmet=_Sentences)
_Outcome = _structure(part=c_void_p, report=POINTER(_Report), error=c_void_p)
_Results = _structure(outcomes=POINTER(_Outcome), count=c_size_t)
_Measures = _structure(area=c_double, volume=c_double, low=c_double * 3, high=c_double * 3, centre=c_double * 3)
_Mesh = _structure(vertices=_Doubles, vertex_count=c_size_t, triangles=POINTER(c_uint32), triangle_count=c_size_t)
_Options = _structure(
    size=c_size_t,
    device=c_uint32,
    threads=c_uint32,
    models=c_char_p,
    runtime=c_char_p,
    sampler=c_uint32,
    steps=c_uint32,
    beliefs=c_uint32,
    calibration=c_uint32,
    guidance=_Doubles,
)
_Request = _structure(
    size=c_size_t,
    job=c_uint32,
    count=c_uint32,
    seed=c_uint64,
    area=_Doubles,
    volume=_Doubles,
    words=c_char_p,
    part=c_void_p,
    selection=_Doubles,
    progress=_Progress,
    context=c_void_p,
)

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Report:
    area_mm2: float
    volume_mm3: float
    # What the request was taken to mean, what it left open, and what was asked for and not built.
    understood: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    unmet: tuple[str, ...] = ()

    @property
    def met(self) -> bool:
        return not self.unmet


@cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(Path(__file__).with_name("lib") / _FILE))
    except OSError as cause:
        raise BilletError(f"Billet's library cannot be loaded, so install the add-on again: {cause}") from None
    if library.billet_abi_version() != _ABI_VERSION:
        raise BilletError("Billet's library is from another release than the add-on: install the add-on again")
    return library


def _call(name: str, *arguments: Any) -> None:
    function = getattr(_library(), f"billet_{name}")
    function.restype = POINTER(_Error)
    with _owned("error", function(*arguments)) as error:
        if error:
            kind = Cancelled if error.contents.code == _CANCELLED else BilletError
            raise kind(error.contents.message.decode())


def _free(kind: str, pointer: Any) -> None:
    getattr(_library(), f"billet_{kind}_free")(pointer)


@contextmanager
def _owned(kind: str, pointer: Any) -> Iterator[Any]:
    try:
        yield pointer
    finally:
        _free(kind, pointer)


def _text(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fspath(text).encode(errors="surrogateescape")
    if b"\0" in encoded:
        raise BilletError("the text has a zero character in it")
    return encoded


def _doubles(*values: Any) -> Any:
    return None if None in values else (c_double * len(values))(*values)


def parse_quantity(typed: str, kind: str) -> float:
    """An area or a volume as people type it, in mm² or mm³."""
    value = c_double()
    _call("parse_quantity", _text(typed), _QUANTITIES.index(kind), byref(value))
    return value.value


class _Handle:
    """Owns what a call makes, which it gives back through its last argument."""

    def __init__(self, kind: str, call: str, *arguments: Any) -> None:
        self._as_parameter_ = c_void_p()
        _call(call, *arguments, byref(self._as_parameter_))
        # A worker may still be using it as FreeCAD exits.
        weakref.finalize(self, _free, kind, self._as_parameter_).atexit = False


class Solid(_Handle):
    """A part inside the library."""

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Solid:
        return Solid("part", "part_load", _text(path))

    @staticmethod
    def from_json(text: str) -> Solid:
        data = text.encode()
        return Solid("part", "part_from_bytes", data, c_size_t(len(data)))

    def to_json(self) -> str:
        return self._bytes("part_to_bytes", b"json").decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        _call("part_save", self, _text(path), None)

    def with_dimensions(self, values: Mapping[str, float]) -> Solid:
        dimensions = (_Dimension * len(values))(*((_text(name), value) for name, value in values.items()))
        return Solid("part", "part_with_dimensions", self, dimensions, c_size_t(len(values)))

    def measure(self) -> Report:
        measures = _Measures()
        _call("part_measure", self, byref(measures))
        return Report(measures.area, measures.volume)

    def picture(self, width: int, height: int) -> bytes:
        """A PNG file."""
        return self._bytes("part_picture", width, height)

    def mesh(self) -> tuple[list[Point], list[tuple[int, int, int]]]:
        """Light enough for a preview."""
        with _owned("mesh", POINTER(_Mesh)()) as pointer:
            _call("part_mesh", self, _COARSE, byref(pointer))
            mesh = pointer.contents
            numbers, corners = mesh.vertices[: 3 * mesh.vertex_count], mesh.triangles[: 3 * mesh.triangle_count]
        return _triples(numbers), _triples(corners)

    def _bytes(self, call: str, *arguments: Any) -> bytes:
        with _owned("bytes", POINTER(_Bytes)()) as pointer:
            _call(call, self, *arguments, byref(pointer))
            return ctypes.string_at(pointer.contents.data, pointer.contents.size)


def _triples(items: list[Any]) -> list[Any]:
    return list(zip(items[::3], items[1::3], items[2::3], strict=True))


class Engine(_Handle):
    def __init__(self, device: str, models: str) -> None:
        options = _Options(size=ctypes.sizeof(_Options), device=DEVICES.index(device), models=_text(models) or None)
        # One core is left for the window, which makes previews come sooner too.
        options.threads = min(4, max(1, (os.cpu_count() or 1) - 1))
        super().__init__("engine", "engine_new", byref(options))

    def run(
        self,
        job: str,
        *,
        words: str | None,
        area: float | None,
        volume: float | None,
        part: Solid | None,
        selection: Point | None,
        count: int,
        seed: int,
        progress: Callable[[float], bool],
    ) -> list[tuple[Solid, Report]]:
        """`progress` hears a fraction from 0 to 1, and returns False to cancel."""
        if not (0 < count < 2**32 and 0 <= seed < 2**64):
            raise BilletError("the count must be at least 1, and the seed a whole number from 0 to 2⁶⁴ - 1")
        request = _Request(
            size=ctypes.sizeof(_Request),
            job=_JOBS.index(job),
            count=count,
            seed=seed,
            area=_doubles(area),
            volume=_doubles(volume),
            words=None if words is None else _text(words),
            part=part and part._as_parameter_,
            selection=selection and _doubles(*selection),
            progress=_Progress(lambda _, fraction: progress(fraction)),
        )
        with _owned("results", POINTER(_Results)()) as results:
            _call("engine_run", self, byref(request), byref(results))
            return [
                (Solid("part", "part_copy", c_void_p(outcome.part)), _report(outcome.report.contents))
                for outcome in results.contents.outcomes[: results.contents.count]
            ]


def _report(report: Any) -> Report:
    lists = report.understood, report.assumed, report.unmet
    sentences = (tuple(item.decode() for item in each.items[: each.count]) for each in lists)
    return Report(report.area, report.volume, *sentences)
