"""Shows a candidate in the 3D view. It lives in the scene alone, so the document never hears of it."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import FreeCAD
from pivy import coin

from ..library import Point, Solid
from . import host

_CREASE = math.radians(25)
_ISOMETRIC = (0.424708, 0.17592, 0.339851, 0.820473)


class Surface(NamedTuple):
    """A mesh in Coin's terms: each triangle's and each sharp edge's indices end in -1."""

    points: list[Point]
    triangles: list[int]
    edges: list[int]

    @staticmethod
    def of(solid: Solid) -> Surface:
        """Safe on any thread."""
        points, triangles = solid.mesh()
        vectors = [FreeCAD.Vector(point) for point in points]
        normals: dict[tuple[int, int], Any] = {}
        edges: list[int] = []
        for a, b, c in triangles:
            normal = (vectors[b] - vectors[a]).cross(vectors[c] - vectors[a])
            for start, end in ((a, b), (b, c), (c, a)):
                if (across := normals.pop((end, start), None)) is None:
                    normals[start, end] = normal
                elif normal.dot(across) < math.cos(_CREASE) * normal.Length * across.Length:
                    edges += start, end, -1
        return Surface(points, [index for triangle in triangles for index in (*triangle, -1)], edges)


def frame(document: Any, node: Any) -> None:
    """Points the camera at a node, from a corner if it still looks straight down as in a new document."""
    if view := host.view_of(document):
        camera = view.getCameraNode()
        if view.getViewDirection().z < -0.999:
            camera.orientation.setValue(*_ISOMETRIC)
        camera.viewAll(node, coin.SbViewportRegion(*view.getSize()))
        if covered := host.covered_share():
            width, height = view.getSize()
            middle, aside = (view.getPointOnFocalPlane(round(width * (1 + s) / 2), height // 2) for s in (0, covered))
            camera.position.setValue(*(FreeCAD.Vector(*camera.position.getValue()) + aside - middle))


class Preview:
    def __init__(self, document: Any, stands_in_for: Any = None) -> None:
        self._document, self._body = document, stands_in_for
        self._shown: list[Any] = []
        self._hidden: tuple[Any, int] | None = None

    def show(self, surface: Surface) -> None:
        self.clear()
        view = host.view_of(self._document)
        if view is None:
            return
        node = _node(surface, self._body.getGlobalPlacement() if self._body else FreeCAD.Placement())
        scene = view.getSceneGraph()
        scene.ref()
        scene.addChild(node)
        self._shown = [scene, node]
        if self._body:
            switch = self._body.ViewObject.SwitchNode
            switch.ref()
            self._hidden = switch, switch.whichChild.getValue()
            switch.whichChild = coin.SO_SWITCH_NONE
        else:
            frame(self._document, node)

    def clear(self) -> None:
        # The references taken above keep both nodes alive even if their view or Body has since gone.
        if self._shown:
            scene, node = self._shown
            scene.removeChild(node)
            scene.unref()
        if self._hidden:
            switch, child = self._hidden
            switch.whichChild = child
            switch.unref()
        self._shown, self._hidden = [], None


def _node(surface: Surface, placement: Any) -> Any:
    transform, points = coin.SoTransform(), coin.SoCoordinate3()
    transform.translation.setValue(*placement.Base)
    transform.rotation.setValue(*placement.Rotation.Q)
    points.point.setValues(0, len(surface.points), surface.points)
    faces, edges = coin.SoIndexedFaceSet(), coin.SoIndexedLineSet()
    faces.coordIndex.setValues(0, len(surface.triangles), surface.triangles)
    edges.coordIndex.setValues(0, len(surface.edges), surface.edges)
    hints, unpickable, fill, ink = coin.SoShapeHints(), coin.SoPickStyle(), coin.SoMaterial(), coin.SoBaseColor()
    hints.creaseAngle, hints.vertexOrdering = _CREASE, coin.SoShapeHints.COUNTERCLOCKWISE
    unpickable.style = coin.SoPickStyle.UNPICKABLE
    fill.diffuseColor, fill.emissiveColor, ink.rgb = (0.42, 0.62, 0.85), (0.08, 0.12, 0.17), (0.05, 0.12, 0.25)
    pen, flat, behind = coin.SoDrawStyle(), coin.SoLightModel(), coin.SoPolygonOffset()
    pen.lineWidth, flat.model = 2, coin.SoLightModel.BASE_COLOR
    root = coin.SoSeparator()
    root.setName("BilletPreview")
    for child in (unpickable, transform, points, hints, behind, fill, faces, flat, ink, pen, edges):
        root.addChild(child)
    return root
