// Finds a shape's axis, and the stack that it is along that axis.
//
// Only the edges of the faces square to the axis, the caps, are needed. Dropped onto one plane they split it into
// cells, and crossing an edge switches every layer above its cap between solid and empty.

#include <algorithm>
#include <map>
#include <sstream>

#include <BOPAlgo_Splitter.hxx>
#include <BOPTools_AlgoTools.hxx>
#include <BRepAdaptor_Curve.hxx>
#include <BRepAdaptor_Surface.hxx>
#include <BRepBuilderAPI_MakeEdge.hxx>
#include <BRepBuilderAPI_MakeFace.hxx>
#include <BRep_Tool.hxx>
#include <ElCLib.hxx>
#include <IntTools_Context.hxx>
#include <TopExp.hxx>
#include <TopoDS.hxx>
#include <gce_MakeCirc.hxx>
#include <gp_Pln.hxx>

#include "kernel.hpp"
#include "stack.hpp"

namespace billet::occt {
namespace {

// Directions that differ by less than this many radians are the same, as they are in Billet.
constexpr double ANGLE = 1e-6;
// Points along each direction of a spline at which it is held against a line, a circle or an axis.
constexpr int SAMPLES = 12;
// Cells times layers.
constexpr size_t MOST_BLOCKS = 20'000'000;

const char *const TANGLED = "its walls nearly coincide, or only touch, in a way that could not be resolved";

std::string near(const TopoDS_Shape &shape) {
    std::ostringstream text;
    const std::vector<TopoDS_Shape> vertices = all(shape, TopAbs_VERTEX);
    if (vertices.empty()) return {};
    const gp_Pnt point = BRep_Tool::Pnt(TopoDS::Vertex(vertices[0]));
    const auto tidy = [](double number) { return std::round(number * 1e3) / 1e3 + 0.0; };
    text << " at (" << tidy(point.X()) << ", " << tidy(point.Y()) << ", " << tidy(point.Z()) << ")";
    return text.str();
}

// A face, with enough of its normals to tell how it lies against any axis.
struct Surface {
    TopoDS_Shape face;
    std::vector<gp_Dir> normals;

    explicit Surface(const TopoDS_Shape &shape) : face(shape) {
        const BRepAdaptor_Surface surface(TopoDS::Face(face));
        switch (surface.GetType()) {
        case GeomAbs_Plane: normals = {surface.Plane().Axis().Direction()}; return;
        case GeomAbs_Cylinder:
            normals = {surface.Cylinder().XAxis().Direction(), surface.Cylinder().YAxis().Direction()};
            return;
        case GeomAbs_Cone: refuse("it has a cone, such as a countersink, chamfer or drill point," + near(face));
        case GeomAbs_Sphere: refuse("it has a spherical face" + near(face));
        case GeomAbs_Torus: refuse("it has a torus, such as a fillet around a round edge," + near(face));
        default: break;
        }
        // Some systems save even planes and cylinders as splines.
        for (int row = 0; row < SAMPLES; row++) {
            for (int column = 0; column < SAMPLES; column++) {
                const auto between = [](double first, double last, int n) {
                    return first + (last - first) * (n + 0.5) / SAMPLES;
                };
                gp_Pnt point;
                gp_Vec along, across;
                surface.D1(between(surface.FirstUParameter(), surface.LastUParameter(), row),
                           between(surface.FirstVParameter(), surface.LastVParameter(), column), point, along, across);
                normals.emplace_back(along ^ across);
            }
        }
        if (!is_cap(normals[0]) && !is_wall(normals[0] ^ most_turned())) refuse("it has a free-form face" + near(face));
    }

    const gp_Dir &most_turned() const {
        return *std::min_element(normals.begin(), normals.end(), [&](const gp_Dir &a, const gp_Dir &b) {
            return std::abs(a * normals[0]) < std::abs(b * normals[0]);
        });
    }

    bool is_cap(const gp_Dir &axis) const {
        return std::all_of(normals.begin(), normals.end(),
                           [&](const gp_Dir &normal) { return normal.IsParallel(axis, ANGLE); });
    }

    bool is_wall(const gp_Dir &axis) const {
        return std::all_of(normals.begin(), normals.end(),
                           [&](const gp_Dir &normal) { return std::abs(normal * axis) < ANGLE; });
    }

    gp_XYZ corner() const { return BRep_Tool::Pnt(TopoDS::Vertex(all(face, TopAbs_VERTEX).at(0))).XYZ(); }
};

std::vector<Surface> surfaces_of(const TopoDS_Shape &shape) {
    const std::vector<TopoDS_Shape> faces = all(shape, TopAbs_FACE);
    return {faces.begin(), faces.end()};
}

// A curved face fixes the axis. Otherwise one of two faces at an angle is a cap, or both are walls.
std::vector<gp_Dir> possible_axes(const std::vector<Surface> &surfaces) {
    for (const Surface &surface : surfaces) {
        if (!surface.is_cap(surface.normals[0])) return {surface.normals[0] ^ surface.most_turned()};
    }
    const gp_Dir first = surfaces[0].normals[0];
    const auto alignment = [&](const Surface &surface) { return std::abs(surface.normals[0] * first); };
    const gp_Dir second = std::min_element(surfaces.begin(), surfaces.end(), [&](const Surface &a, const Surface &b) {
                              return alignment(a) < alignment(b);
                          })->normals[0];
    return {first, second, first ^ second};
}

// One of the usual sketch planes where the axis allows, so that coordinates stay the ones that the user knows.
gp_Ax3 frame_along(const gp_Dir &axis, const std::vector<Surface> &surfaces) {
    const gp_Pnt origin;
    for (const gp_Ax3 &usual : {gp_Ax3(origin, gp::DZ(), gp::DX()), gp_Ax3(origin, -gp::DY(), gp::DX()),
                                gp_Ax3(origin, gp::DX(), gp::DY())}) {
        if (axis.IsParallel(usual.Direction(), 1e-10)) return usual;
    }
    const gp_Dir up = axis.Z() < 0 ? -axis : axis;
    for (const Surface &surface : surfaces) {
        if (surface.normals.size() == 1 && surface.is_wall(up)) return {origin, up, surface.normals[0]};
    }
    return {origin, up};
}

std::vector<double> levels_of(const std::vector<Surface> &surfaces, const gp_Dir &axis, double tolerance) {
    std::vector<double> levels;
    for (const Surface &surface : surfaces) {
        if (surface.is_cap(axis)) levels.push_back(surface.corner() * axis.XYZ());
    }
    std::sort(levels.begin(), levels.end());
    levels.erase(std::unique(levels.begin(), levels.end(), [&](double a, double b) { return b - a < tolerance; }),
                 levels.end());
    return levels;
}

// An edge that is square to the frame's axis, seen along that axis and run as the edge is oriented.
Curve curve_of(const TopoDS_Edge &edge, const gp_Ax3 &frame, double tolerance) {
    const BRepAdaptor_Curve path(edge);
    const auto flat = [&](const gp_Pnt &point) {
        return gp_XY(point.XYZ() * frame.XDirection().XYZ(), point.XYZ() * frame.YDirection().XYZ());
    };
    const double first = path.FirstParameter(), range = path.LastParameter() - first;
    Curve curve{flat(path.Value(first)), flat(path.Value(first + range)), {}};
    if (path.GetType() == GeomAbs_Circle) {
        curve.centre = flat(path.Circle().Location());
        curve.radius = path.Circle().Radius();
        curve.sweep = std::copysign(range, path.Circle().Axis().Direction() * frame.Direction());
    } else if (path.GetType() != GeomAbs_Line) {
        std::vector<gp_Pnt> points;
        for (int n = 0; n <= 3 * SAMPLES; n++) points.push_back(path.Value(first + range * n / (3 * SAMPLES)));
        const auto follows = [&](const auto &guide) {
            return std::all_of(points.begin(), points.end(),
                               [&](const gp_Pnt &point) { return guide.Distance(point) < tolerance; });
        };
        if (!follows(gp_Lin(points[0], gp_Vec(points[0], points[2 * SAMPLES])))) {
            const gce_MakeCirc circle(points[0], points[SAMPLES], points[2 * SAMPLES]);
            if (!circle.IsDone() || !follows(circle.Value())) refuse("it has a spline or an ellipse" + near(edge));
            curve.centre = flat(circle.Value().Location());
            curve.radius = circle.Value().Radius();
            for (size_t n = 1; n < points.size(); n++) {
                const gp_XY from = flat(points[n - 1]) - curve.centre, to = flat(points[n]) - curve.centre;
                curve.sweep += std::atan2(from ^ to, from * to);
            }
        }
    }
    return edge.Orientation() == TopAbs_REVERSED ? curve.reversed() : curve;
}

TopoDS_Shape edge_of(const Curve &curve) {
    const auto lift = [](const gp_XY &point) { return gp_Pnt(point.X(), point.Y(), 0); };
    if (curve.sweep == 0) return BRepBuilderAPI_MakeEdge(lift(curve.start), lift(curve.end)).Edge();
    if (curve.sweep < 0) return edge_of(curve.reversed()).Reversed();
    const gp_Circ circle({lift(curve.centre), gp::DZ(), gp::DX()}, curve.radius);
    const double start = ElCLib::Parameter(circle, lift(curve.start));
    return BRepBuilderAPI_MakeEdge(circle, start, start + curve.sweep).Edge();
}

// A cap's edge, dropped onto the XY plane. Whether the cap faces up or down, from its level upwards the edge's right
// has gained material over its left.
struct Wall {
    TopoDS_Shape edge;
    size_t level;
};

bool is_boundary(const TopoDS_Shape &edge) {
    const bool is_oriented = edge.Orientation() == TopAbs_FORWARD || edge.Orientation() == TopAbs_REVERSED;
    return is_oriented && !BRep_Tool::Degenerated(TopoDS::Edge(edge));
}

// Splits a square around the walls into cells, and finds which layers of each are solid.
std::vector<Cell> cells_between(const std::vector<Wall> &walls, const TopoDS_Face &square, size_t layers,
                                double tolerance, const Message_ProgressRange &range) {
    Message_ProgressScope scope(range, "Finding cells", 1);
    BOPAlgo_Splitter splitter;
    splitter.AddArgument(square);
    for (const Wall &wall : walls) splitter.AddTool(wall.edge);
    splitter.SetFuzzyValue(tolerance);
    splitter.Perform(scope.Next());
    stop_if_cancelled(scope);
    if (splitter.HasErrors()) refuse(TANGLED);

    TopTools_IndexedMapOfShape edges, vertices;
    TopExp::MapShapes(splitter.Shape(), TopAbs_EDGE, edges);
    TopExp::MapShapes(splitter.Shape(), TopAbs_VERTEX, vertices);
    // For each edge, run forwards: by level, what its right gains over its left.
    std::vector<std::map<size_t, int>> gains(size_t(edges.Size()) + 1);
    for (const Wall &wall : walls) {
        TopTools_ListOfShape pieces = splitter.Modified(wall.edge);
        if (pieces.IsEmpty()) pieces.Append(wall.edge);
        for (const TopoDS_Shape &piece : pieces) {
            const bool opposes =
                BOPTools_AlgoTools::IsSplitToReverse(piece.Oriented(TopAbs_FORWARD), wall.edge, splitter.Context());
            gains[size_t(edges.FindIndex(piece))][wall.level] += opposes ? -1 : 1;
        }
    }

    std::vector<TopoDS_Shape> faces = all(splitter.Shape(), TopAbs_FACE);
    if (faces.size() * layers > MOST_BLOCKS) {
        throw Error(BILLET_ERROR_LIMIT,
                    "the shape's regions times its heights are over the limit of " + std::to_string(MOST_BLOCKS));
    }
    const TopoDS_Shape rim = all(square, TopAbs_EDGE)[0];
    std::stable_partition(faces.begin(), faces.end(), [&](const TopoDS_Shape &face) {
        const std::vector<TopoDS_Shape> own = all(face, TopAbs_EDGE);
        return std::any_of(own.begin(), own.end(), [&](const TopoDS_Shape &edge) { return edge.IsSame(rim); });
    });
    // For each edge, the cells on its left and right.
    std::vector<std::array<size_t, 2>> neighbours(gains.size());
    for (size_t cell = 0; cell < faces.size(); cell++) {
        for (const TopoDS_Shape &edge : all(faces[cell], TopAbs_EDGE)) {
            if (is_boundary(edge))
                neighbours[size_t(edges.FindIndex(edge))][edge.Orientation() == TopAbs_REVERSED] = cell;
        }
    }

    // Each side is crossed both ways, so a fault in the split shows as a contradiction.
    std::vector<Cell> cells(faces.size());
    cells[0].is_solid.resize(layers);
    std::vector<size_t> reached{0};
    for (size_t next = 0; next < reached.size(); next++) {
        Cell &cell = cells[reached[next]];
        for (const TopoDS_Shape &shape : all(faces[reached[next]], TopAbs_EDGE)) {
            if (!is_boundary(shape)) continue;
            const TopoDS_Edge &edge = TopoDS::Edge(shape);
            const size_t index = size_t(edges.FindIndex(edge));
            const bool is_forward = edge.Orientation() == TopAbs_FORWARD;
            const size_t beyond = neighbours[index][is_forward];
            std::vector<bool> column;
            int gained = 0;
            for (size_t layer = 0; layer < layers; layer++) {
                if (const auto gain = gains[index].find(layer); gain != gains[index].end()) gained += gain->second;
                const int solids = cell.is_solid[layer] + (is_forward ? gained : -gained);
                if (solids != 0 && solids != 1) refuse(solids > 1 ? "its solids overlap; fuse them first" : TANGLED);
                column.push_back(solids == 1);
            }
            if (cells[beyond].is_solid.empty()) reached.push_back(beyond), cells[beyond].is_solid = column;
            if (cells[beyond].is_solid != column) refuse(TANGLED);

            const TopoDS_Vertex from = TopExp::FirstVertex(edge, true), to = TopExp::LastVertex(edge, true);
            cell.sides.push_back(
                {curve_of(edge, gp_Ax3(), tolerance), vertices.FindIndex(from), vertices.FindIndex(to), beyond});
        }
    }
    if (reached.size() != cells.size()) refuse(TANGLED);
    return cells;
}

} // namespace

gp_Ax3 frame_of(const TopoDS_Shape &shape, double tolerance) {
    const std::vector<Surface> surfaces = surfaces_of(shape);
    std::map<std::tuple<size_t, bool, double, double>, gp_Ax3> ranked;
    std::multimap<size_t, const Surface *> obstacles;
    for (const gp_Dir &axis : possible_axes(surfaces)) {
        const auto is_across = [&](const Surface &surface) { return !surface.is_cap(axis) && !surface.is_wall(axis); };
        if (const size_t count = size_t(std::count_if(surfaces.begin(), surfaces.end(), is_across))) {
            obstacles.emplace(count, &*std::find_if(surfaces.begin(), surfaces.end(), is_across));
            continue;
        }
        const gp_Ax3 frame = frame_along(axis, surfaces);
        const auto extent = [&](const gp_Dir &direction) {
            const std::vector<double> levels = levels_of(surfaces, direction, tolerance);
            return levels.empty() ? 0 : levels.back() - levels.front();
        };
        // A block fits three axes. It is extruded through its thickness if it is a plate, and else upwards.
        const double depth = extent(axis);
        const bool is_plate = 2 * depth < std::min(extent(frame.XDirection()), extent(frame.YDirection()));
        ranked.emplace(
            std::tuple(levels_of(surfaces, axis, tolerance).size(), !is_plate, -std::abs(frame.Direction().Z()), depth),
            frame);
    }
    if (!ranked.empty()) return ranked.begin()->second;
    const Surface &obstacle = *obstacles.begin()->second;
    refuse(std::string("it is not extruded along one axis: ") +
           (obstacle.is_cap(obstacle.normals[0]) ? "a flat face slopes" : "a hole or round face runs another way") +
           near(obstacle.face));
}

Stack stack_of(const TopoDS_Shape &shape, const gp_Ax3 &frame, double tolerance, const Message_ProgressRange &range) {
    const std::vector<Surface> surfaces = surfaces_of(shape);
    const std::vector<double> levels = levels_of(surfaces, frame.Direction(), tolerance);
    if (levels.size() < 2) refuse("it has no thickness");
    std::vector<Wall> walls;
    double reach = 0;
    for (const Surface &surface : surfaces) {
        if (!surface.is_cap(frame.Direction())) continue;
        const double height = surface.corner() * frame.Direction().XYZ();
        const size_t level =
            size_t(std::upper_bound(levels.begin(), levels.end(), height + tolerance / 8) - levels.begin()) - 1;
        // The top level has no layer above it.
        if (level + 1 == levels.size()) continue;
        for (const TopoDS_Shape &edge : all(surface.face, TopAbs_EDGE)) {
            if (!is_boundary(edge)) continue;
            const Curve curve = curve_of(TopoDS::Edge(edge), frame, tolerance);
            const double length = std::max((curve.end - curve.start).Modulus(), std::abs(curve.sweep) * curve.radius);
            reach = std::max(reach, curve.start.Modulus() + length);
            if (length > tolerance) walls.push_back({edge_of(curve), level});
        }
    }
    const TopoDS_Face square = BRepBuilderAPI_MakeFace(gp_Pln(), -2 * reach, 2 * reach, -2 * reach, 2 * reach);
    return {levels, cells_between(walls, square, levels.size() - 1, tolerance, range), tolerance};
}

} // namespace billet::occt
