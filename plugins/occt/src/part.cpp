// From a shape to a part.

#include <deque>

#include <BRepBndLib.hxx>
#include <BRepCheck_Analyzer.hxx>
#include <Bnd_Box.hxx>

#include "kernel.hpp"
#include "stack.hpp"

namespace billet::occt {
namespace {

constexpr size_t MOST_FACES = 20'000;

// Shares of a shape's size within which places are the same, in the order tried. The wider ones serve files that were
// saved with few digits.
constexpr double TOLERANCE_SHARES[] = {1e-8, 2e-7, 2e-6};

// Rounds to a picometre, so that 0.1 inch is 2.54 rather than 2.5400000000000005.
double tidy(double millimetres) { return std::round(millimetres * 1e9) / 1e9 + 0.0; }

void put(const gp_XY &point, double (&numbers)[2]) { numbers[0] = tidy(point.X()), numbers[1] = tidy(point.Y()); }

void put(const gp_Dir &direction, double (&numbers)[3]) {
    for (int axis = 0; axis < 3; axis++) numbers[axis] = direction.Coord(axis + 1) + 0.0;
}

std::vector<billet_curve> curves_of(const Outline &outline) {
    std::vector<billet_curve> curves(outline.size());
    for (size_t index = 0; index < outline.size(); index++) {
        const Curve &given = outline[index];
        billet_curve &curve = curves[index];
        curve.kind = given.sweep == 0      ? BILLET_CURVE_LINE
                     : outline.size() == 1 ? BILLET_CURVE_CIRCLE
                                           : BILLET_CURVE_ARC;
        put(given.start, curve.start);
        put(outline[(index + 1) % outline.size()].start, curve.end);
        put(given.centre, curve.centre);
        curve.radius = tidy(given.radius);
        curve.bulge = std::tan(given.sweep / 4);
    }
    return curves;
}

Part part_of(const std::vector<Feature> &features, const gp_Ax3 &frame, const std::string &name) {
    // What the steps point to.
    std::deque<std::vector<billet_curve>> curves;
    std::deque<std::vector<billet_loop>> loops;
    std::deque<std::vector<billet_face>> faces;
    std::vector<billet_step> steps;
    billet_plane plane{};
    put(frame.XDirection(), plane.x_axis);
    put(frame.Direction(), plane.normal);
    for (const Feature &feature : features) {
        faces.emplace_back();
        for (const std::vector<Outline> &face : feature.faces) {
            loops.emplace_back();
            for (const Outline &outline : face) {
                loops.back().push_back({curves.emplace_back(curves_of(outline)).data(), outline.size()});
            }
            faces.back().push_back({loops.back().data(), face.size()});
        }
        const billet_operation operation = feature.adds ? BILLET_OPERATION_ADD : BILLET_OPERATION_CUT;
        steps.push_back({feature.label.c_str(),
                         operation,
                         plane,
                         {tidy(feature.low), tidy(feature.high)},
                         faces.back().data(),
                         faces.back().size()});
    }
    return Part::from_steps(steps, name);
}

// The closed solids alone. Wires and points, such as sketches saved with a model, are no part of them.
TopoDS_Shape checked_solids(const TopoDS_Shape &shape) {
    if (all(shape, TopAbs_SOLID).empty()) refuse("it holds no solid, only surfaces or curves");
    if (!all(shape, TopAbs_FACE, TopAbs_SOLID).empty()) refuse("it has surfaces that belong to no solid");
    if (const size_t count = all(shape, TopAbs_FACE).size(); count > MOST_FACES) {
        throw Error(BILLET_ERROR_LIMIT,
                    "the shape has " + std::to_string(count) + " faces; the limit is " + std::to_string(MOST_FACES));
    }
    const TopoDS_Shape solids = solids_of(shape);
    if (!BRepCheck_Analyzer(solids).IsValid()) refuse("it is not a valid solid");
    return solids;
}

// Whether no face can have moved by much more than the tolerance. Faces between touching solids count only in a shape.
bool agree(const billet_measures &part, const Mass &shape, bool may_touch, double tolerance) {
    const double volume_slack = 2 * tolerance * shape.area, lost_area = 1 - part.area_mm2 / shape.area;
    return std::abs(part.volume_mm3 - shape.volume) < volume_slack && lost_area > -1e-4 &&
           (may_touch || lost_area < 1e-4) &&
           shape.centre.Distance(xyz(part.centre_of_mass)) < diagonal(part) * volume_slack / shape.volume;
}

} // namespace

Part to_part(const TopoDS_Shape &shape, const std::string &name, const Message_ProgressRange &range) {
    const std::string failed = "the shape cannot become a part: OpenCascade failed on it";
    return guarded(BILLET_ERROR_REFUSED, failed, [&] {
        const TopoDS_Shape solids = checked_solids(shape);
        const Mass mass = mass_of(solids, true);
        if (!(mass.volume > 0)) refuse("it is inside out");
        Bnd_Box box;
        BRepBndLib::Add(solids, box, false);

        Message_ProgressScope scope(range, "Finding the steps", 2.0 * std::size(TOLERANCE_SHARES));
        std::optional<Error> refusal;
        for (const double share : TOLERANCE_SHARES) {
            const double tolerance = std::max(share * std::sqrt(box.SquareExtent()), 2 * Precision::Confusion());
            const gp_Ax3 frame = frame_of(solids, tolerance);
            try {
                const Stack stack = guarded(BILLET_ERROR_REFUSED, failed,
                                            [&] { return stack_of(solids, frame, tolerance, scope.Next()); });
                const Part part = part_of(features_of(stack, scope.Next()), frame, name);
                if (agree(part.measure(), mass, solids.ShapeType() != TopAbs_SOLID, tolerance)) return part;
                refuse("the steps that were found for it do not give the same solid");
            } catch (const Error &error) {
                if (error.code() != BILLET_ERROR_REFUSED && error.code() != BILLET_ERROR_INVALID_PART) throw;
                refusal = error;
            }
        }
        if (refusal->code() == BILLET_ERROR_INVALID_PART)
            refuse(std::string("its outlines make no valid sketch: ") + refusal->what());
        throw *refusal;
    });
}

} // namespace billet::occt
