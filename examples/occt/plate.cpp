// Makes a solid from a request, changes it in OpenCascade, edits the result by text, and saves it as plate.step.

#include <fstream>
#include <iostream>

#include <BRepAlgoAPI_Cut.hxx>
#include <BRepPrimAPI_MakeCylinder.hxx>

#include <billet_occt.hpp>

namespace {

billet::Part best_part(const billet::Engine &engine, const billet::Request &request) {
    // With a Message_ProgressRange as its last argument, each call in billet::occt shows progress and can be cancelled.
    const billet::Outcome best = billet::occt::run(engine, request).front();
    std::cout << request.words << ": " << best.report.volume_mm3 << " mm3\n";
    for (const std::string &sentence : best.report.unmet) std::cout << "  not met: " << sentence << '\n';
    return best.part;
}

} // namespace

int main() try {
    const billet::Engine engine;
    const billet::Part plate = best_part(engine, billet::Request::text("80 x 40 x 6 mm plate"));
    const TopoDS_Shape shape = billet::occt::to_shape(plate);

    // The host's own modelling, which Billet knows nothing of.
    const billet_measures size = plate.measure();
    const gp_Ax2 axis({size.low[0] + 15, size.centre_of_mass[1], size.low[2]}, gp::DZ());
    const TopoDS_Shape drilled = BRepAlgoAPI_Cut(shape, BRepPrimAPI_MakeCylinder(axis, 4, 20).Shape());

    const billet::Part own = billet::occt::to_part(drilled, "Plate");
    const billet::Part edited = best_part(engine, billet::Request::edit(own, "make the hole 12 mm"));

    const std::string step = billet::occt::to_step(edited);
    std::ofstream file("plate.step", std::ios::binary);
    if (!(file << step).flush()) throw std::runtime_error("plate.step could not be written");
} catch (const std::exception &error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
