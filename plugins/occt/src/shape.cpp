// From a part to a shape.

#include <BRepAlgoAPI_BooleanOperation.hxx>
#include <BRepBuilderAPI_MakeEdge.hxx>
#include <BRepBuilderAPI_MakeFace.hxx>
#include <BRepBuilderAPI_MakeVertex.hxx>
#include <BRepCheck_Analyzer.hxx>
#include <BRepGProp.hxx>
#include <BRepPrimAPI_MakePrism.hxx>
#include <BRep_Builder.hxx>
#include <GProp_GProps.hxx>
#include <ShapeUpgrade_UnifySameDomain.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Edge.hxx>
#include <gp_Circ.hxx>
#include <gp_Pln.hxx>

#include "kernel.hpp"

namespace billet::occt {
namespace {

// Shares of a part's size within which places are the same, in the order tried. The first is Billet's own; the others
// rescue booleans that fail on nearly coincident faces.
constexpr double FUZZ_SHARES[] = {2e-7, 0, 2e-6, 2e-5};

// The shares by which a shape may differ from Billet's measures. Slivers that only one of the two keeps add area.
constexpr double VOLUME_SLACK = 1e-4;
constexpr double AREA_SLACK = 1e-3;

double signed_area(const billet_loop &loop) {
    double area = 0;
    const gp_XY anchor(loop.curves->start[0], loop.curves->start[1]);
    for (const billet_curve &curve : curves(loop)) {
        if (curve.kind == BILLET_CURVE_CIRCLE) return M_PI * curve.radius * curve.radius;
        area += (gp_XY(curve.start[0], curve.start[1]) - anchor) ^ (gp_XY(curve.end[0], curve.end[1]) - anchor) / 2;
        const double sweep = 4 * std::atan(curve.bulge);
        if (curve.kind == BILLET_CURVE_ARC) area += curve.radius * curve.radius * (sweep - std::sin(sweep)) / 2;
    }
    return area;
}

TopoDS_Wire anticlockwise_wire(const billet_loop &loop, const gp_Ax3 &plane) {
    const auto at = [&](const double (&point)[2]) {
        return plane.Location().Translated(point[0] * gp_Vec(plane.XDirection()) +
                                           point[1] * gp_Vec(plane.YDirection()));
    };
    std::vector<TopoDS_Vertex> corners;
    for (const billet_curve &curve : curves(loop)) corners.push_back(BRepBuilderAPI_MakeVertex(at(curve.start)));

    BRep_Builder builder;
    TopoDS_Wire wire;
    builder.MakeWire(wire);
    for (size_t index = 0; index < corners.size(); index++) {
        const billet_curve &curve = loop.curves[index];
        const TopoDS_Vertex &start = corners[index], &end = corners[(index + 1) % corners.size()];
        const auto circle = [&] {
            return gp_Circ({at(curve.centre), plane.Direction(), plane.XDirection()}, curve.radius);
        };
        if (curve.kind == BILLET_CURVE_CIRCLE) {
            builder.Add(wire, BRepBuilderAPI_MakeEdge(circle()).Edge());
        } else if (std::abs(curve.bulge) * at(curve.start).Distance(at(curve.end)) < Precision::Confusion()) {
            builder.Add(wire, BRepBuilderAPI_MakeEdge(start, end).Edge());
        } else if (curve.bulge > 0) {
            builder.Add(wire, BRepBuilderAPI_MakeEdge(circle(), start, end).Edge());
        } else {
            builder.Add(wire, BRepBuilderAPI_MakeEdge(circle(), end, start).Edge().Reversed());
        }
    }
    wire.Closed(true);
    return signed_area(loop) > 0 ? wire : TopoDS::Wire(wire.Reversed());
}

TopoDS_Shape boolean(BOPAlgo_Operation operation, const TopoDS_Shape &body, const TopTools_ListOfShape &tools,
                     double fuzz, const Message_ProgressRange &range = {}) {
    if (tools.IsEmpty()) return body;
    TopTools_ListOfShape arguments;
    arguments.Append(body);
    BRepAlgoAPI_BooleanOperation algorithm;
    algorithm.SetOperation(operation);
    algorithm.SetArguments(arguments);
    algorithm.SetTools(tools);
    algorithm.SetFuzzyValue(fuzz);
    algorithm.SetToFillHistory(false);
    algorithm.Build(range);
    if (algorithm.HasErrors()) throw Standard_Failure("a boolean operation failed");
    return algorithm.Shape();
}

void add_prisms(const billet_step &step, double fuzz, TopTools_ListOfShape &prisms) {
    const gp_Dir normal(xyz(step.plane.normal));
    const gp_Ax3 plane(xyz(step.plane.origin) + step.span[0] * normal.XYZ(), normal, xyz(step.plane.x_axis));
    for (const billet_face &face : faces(step)) {
        BRepBuilderAPI_MakeFace maker(gp_Pln(plane), anticlockwise_wire(face.loops[0], plane), false);
        const Span<billet_loop> holes(face.loops + 1, face.loop_count - 1);
        for (const billet_loop &hole : holes) maker.Add(TopoDS::Wire(anticlockwise_wire(hole, plane).Reversed()));
        TopoDS_Shape region = maker.Face();
        // Billet lets a face's loops touch, and OpenCascade wants a vertex there.
        if (!holes.empty() && !BRepCheck_Analyzer(region).IsValid()) {
            const auto filled = [&](const billet_loop &loop) {
                return BRepBuilderAPI_MakeFace(gp_Pln(plane), anticlockwise_wire(loop, plane), false).Face();
            };
            TopTools_ListOfShape tools;
            for (const billet_loop &hole : holes) tools.Append(filled(hole));
            region = boolean(BOPAlgo_CUT, filled(face.loops[0]), tools, fuzz);
        }
        for (const TopoDS_Shape &piece : all(region, TopAbs_FACE)) {
            prisms.Append(BRepPrimAPI_MakePrism(piece, (step.span[1] - step.span[0]) * gp_Vec(normal)).Shape());
        }
    }
}

TopoDS_Shape merged(const TopoDS_Shape &shape, double fuzz) {
    ShapeUpgrade_UnifySameDomain unifier(shape);
    unifier.SetLinearTolerance(std::max(fuzz, Precision::Confusion()));
    // The angle within which Billet takes two directions to be the same.
    unifier.SetAngularTolerance(1e-6);
    unifier.Build();
    return solids_of(unifier.Shape());
}

} // namespace

TopoDS_Shape solids_of(const TopoDS_Shape &shape) {
    const std::vector<TopoDS_Shape> solids = all(shape, TopAbs_SOLID);
    if (solids.size() == 1) return solids[0];
    TopoDS_Compound compound;
    BRep_Builder().MakeCompound(compound);
    for (const TopoDS_Shape &solid : solids) BRep_Builder().Add(compound, solid);
    return compound;
}

Mass mass_of(const TopoDS_Shape &shape, bool adaptive) {
    GProp_GProps surface, solid;
    if (adaptive) {
        BRepGProp::SurfaceProperties(shape, surface, 1e-9);
        BRepGProp::VolumeProperties(shape, solid, 1e-9);
    } else {
        BRepGProp::SurfaceProperties(shape, surface);
        BRepGProp::VolumeProperties(shape, solid);
    }
    return {surface.Mass(), solid.Mass(), solid.CentreOfMass()};
}

TopoDS_Shape combine_steps(const Part &part, double fuzz, const Message_ProgressRange &range) {
    const Span<billet_step> steps = part.steps();
    Message_ProgressScope scope(range, "Extruding", double(steps.size()));
    TopoDS_Shape body;
    for (const billet_step *step = steps.begin(); step != steps.end();) {
        // One boolean serves a whole run of additions or of cuts, so a pattern does not take quadratic time.
        const billet_step *const first = step;
        const billet_operation operation = first->operation;
        TopTools_ListOfShape tools;
        do add_prisms(*step++, fuzz, tools);
        while (step != steps.end() && step->operation == operation && operation != BILLET_OPERATION_INTERSECT);

        const Message_ProgressRange share = scope.Next(double(step - first));
        stop_if_cancelled(scope);
        if (all(body, TopAbs_SOLID).empty()) {
            if (operation != BILLET_OPERATION_ADD) continue;
            body = tools.First();
            tools.RemoveFirst();
        }
        const BOPAlgo_Operation kind = operation == BILLET_OPERATION_ADD   ? BOPAlgo_FUSE
                                       : operation == BILLET_OPERATION_CUT ? BOPAlgo_CUT
                                                                           : BOPAlgo_COMMON;
        body = boolean(kind, body, tools, fuzz, share);
        // An intersection leaves a solid for each tool.
        if (kind == BOPAlgo_COMMON && tools.Size() > 1 && !all(body, TopAbs_SOLID).empty()) {
            tools.Clear();
            for (const TopoDS_Shape &solid : all(body, TopAbs_SOLID)) tools.Append(solid);
            body = tools.First();
            tools.RemoveFirst();
            body = boolean(BOPAlgo_FUSE, body, tools, fuzz);
        }
    }
    return solids_of(body);
}

TopoDS_Shape to_shape(const Part &part, const Message_ProgressRange &range) {
    const billet_measures wanted = part.measure();
    Message_ProgressScope scope(range, "Building the solid", double(std::size(FUZZ_SHARES)));
    TopoDS_Shape fallback;
    for (const bool merge : {true, false}) {
        for (const double share : FUZZ_SHARES) {
            try {
                const double fuzz = share * diagonal(wanted);
                TopoDS_Shape shape = combine_steps(part, fuzz, scope.Next());
                if (merge) shape = merged(shape, fuzz);
                const Mass mass = mass_of(shape);
                if (std::abs(mass.volume / wanted.volume_mm3 - 1) < VOLUME_SLACK &&
                    BRepCheck_Analyzer(shape).IsValid()) {
                    if (std::abs(mass.area / wanted.area_mm2 - 1) < AREA_SLACK) return shape;
                    if (fallback.IsNull()) fallback = shape;
                }
            } catch (const Standard_Failure &) {
                // Another tolerance may succeed.
            }
            stop_if_cancelled(scope);
        }
        if (!fallback.IsNull()) return fallback;
    }
    throw Error(BILLET_ERROR_REFUSED, "OpenCascade could not build a valid solid of the part's volume. "
                                      "Faces that nearly coincide, or that only touch, are the usual cause");
}

std::vector<Outcome> run(const Engine &engine, const Request &request, const Message_ProgressRange &range) {
    Message_ProgressScope scope(range, "Billet", 1);
    return engine.run(request, [&](double done) {
        if (done > scope.Value()) scope.Next(done - scope.Value());
        return scope.More();
    });
}

} // namespace billet::occt
