// What the adapter's files share in their use of OpenCascade.

#ifndef BILLET_OCCT_KERNEL_HPP
#define BILLET_OCCT_KERNEL_HPP

#include <Message_ProgressScope.hxx>
#include <Standard_Failure.hxx>
#include <TopExp_Explorer.hxx>
#include <gp_Pnt.hxx>

#include <billet_occt.hpp>

namespace billet::occt {

inline void stop_if_cancelled(const Message_ProgressScope &scope) {
    if (scope.UserBreak()) throw Error(BILLET_ERROR_CANCELLED, "cancelled");
}

// Runs a job, turning OpenCascade's exceptions into an Error that begins with `what`.
template <class Job> auto guarded(billet_error_code code, const std::string &what, Job job) {
    try {
        return job();
    } catch (const Standard_Failure &failure) {
        throw Error(code, what + " (" + failure.DynamicType()->Name() + " " + failure.GetMessageString() + ")");
    }
}

// The sub-shapes of one type that are in none of type `outside`, oriented as they lie. A shared one is repeated.
inline std::vector<TopoDS_Shape> all(const TopoDS_Shape &shape, TopAbs_ShapeEnum type,
                                     TopAbs_ShapeEnum outside = TopAbs_SHAPE) {
    std::vector<TopoDS_Shape> found;
    for (TopExp_Explorer next(shape, type, outside); next.More(); next.Next()) found.push_back(next.Current());
    return found;
}

inline gp_XYZ xyz(const double (&numbers)[3]) { return {numbers[0], numbers[1], numbers[2]}; }

inline double diagonal(const billet_measures &measures) { return (xyz(measures.high) - xyz(measures.low)).Modulus(); }

// The one solid, or a compound of them all.
TopoDS_Shape solids_of(const TopoDS_Shape &shape);

struct Mass {
    double area;
    double volume;
    gp_Pnt centre;
};

// A fixed rule is exact on planes and cylinders. Splines need the adaptive one, which is slower.
Mass mass_of(const TopoDS_Shape &shape, bool adaptive = false);

// The steps' booleans alone: nothing is merged or checked. Places within `fuzz` of each other are the same.
TopoDS_Shape combine_steps(const Part &part, double fuzz, const Message_ProgressRange &range = {});

} // namespace billet::occt

#endif // BILLET_OCCT_KERNEL_HPP
