// A solid that is a stack of extrusions, seen along its axis, and the features that a person would draw it with.

#ifndef BILLET_OCCT_STACK_HPP
#define BILLET_OCCT_STACK_HPP

#include <Message_ProgressRange.hxx>
#include <TopoDS_Shape.hxx>
#include <gp_Ax3.hxx>

#include <billet.hpp>

namespace billet::occt {

// A line, an arc or a whole circle.
struct Curve {
    gp_XY start, end, centre;
    double radius = 0;
    // The angle turned: zero for a line, positive if anticlockwise.
    double sweep = 0;

    Curve reversed() const { return {end, start, centre, radius, -sweep}; }
};

// Part of a cell's boundary, with the cell on its left.
struct Side {
    Curve curve;
    // Vertex numbers.
    int from, to;
    // The cell on its right.
    size_t beyond;
};

// A region of the plane that no wall crosses.
struct Cell {
    std::vector<Side> sides;
    // For each layer.
    std::vector<bool> is_solid;
};

struct Stack {
    // Heights along the axis, rising. Layer n lies between levels n and n + 1.
    std::vector<double> levels;
    // The first surrounds the solid.
    std::vector<Cell> cells;
    // Places closer than this are the same.
    double tolerance;
};

// Each curve ends where the next starts.
using Outline = std::vector<Curve>;

// One step of a part.
struct Feature {
    std::string label;
    bool adds;
    double low, high;
    // Each has its boundary, then its holes.
    std::vector<std::vector<Outline>> faces;
};

[[noreturn]] inline void refuse(const std::string &reason) {
    throw Error(BILLET_ERROR_REFUSED, "the shape cannot become a part: " + reason);
}

// The frame whose z axis every face of a shape is square to or runs along. It refuses a shape that has none.
gp_Ax3 frame_of(const TopoDS_Shape &shape, double tolerance);

Stack stack_of(const TopoDS_Shape &shape, const gp_Ax3 &frame, double tolerance, const Message_ProgressRange &range);

std::vector<Feature> features_of(const Stack &stack, const Message_ProgressRange &range);

} // namespace billet::occt

#endif // BILLET_OCCT_STACK_HPP
