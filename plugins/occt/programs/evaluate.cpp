// Takes real parts to shapes, to STEP and back to parts. Each line of standard input is "ID VOLUME_MM3 PART_JSON".

#include <algorithm>
#include <ctime>
#include <iostream>
#include <numeric>

#include <BRepCheck_Analyzer.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Standard_Version.hxx>

#include "../src/kernel.hpp"

using namespace billet;

namespace {

bool is_single_axis(const Part &part) {
    const gp_Dir axis(occt::xyz(part.steps()[0].plane.normal));
    return std::all_of(part.steps().begin(), part.steps().end(),
                       [&](const billet_step &step) { return axis.IsParallel(occt::xyz(step.plane.normal), 1e-6); });
}

// Area and volume within 0.01%, and each bound and the centre of mass within 0.001% of the diagonal.
bool is_same_solid(const Part &one, const Part &other) {
    const billet_measures a = one.measure(), b = other.measure();
    const auto meet = [&](const double (&p)[3], const double (&q)[3]) {
        return (occt::xyz(p) - occt::xyz(q)).Modulus() < 1e-5 * occt::diagonal(a);
    };
    return std::abs(b.volume_mm3 / a.volume_mm3 - 1) < 1e-4 && std::abs(b.area_mm2 / a.area_mm2 - 1) < 1e-4 &&
           meet(a.low, b.low) && meet(a.high, b.high) && meet(a.centre_of_mass, b.centre_of_mass);
}

struct Tally {
    size_t parts = 0, shapes = 0, single_axis = 0, returned = 0, others_returned = 0, wrong = 0;
    size_t steps_before = 0, steps_after = 0;
    std::vector<double> milliseconds;

    // OpenCascade alone: extrusions, booleans, area and volume, with no merging or checking.
    void time(const Part &part) {
        const std::clock_t start = std::clock();
        occt::guarded(BILLET_ERROR_REFUSED, "not timed", [&] { return occt::mass_of(occt::combine_steps(part, 0)); });
        milliseconds.push_back(1e3 * double(std::clock() - start) / CLOCKS_PER_SEC);
    }

    void round_trip(const Part &part, double volume) {
        single_axis += is_single_axis(part);
        if (!BRepCheck_Analyzer(occt::to_shape(part)).IsValid()) throw std::runtime_error("the shape is not valid");
        const TopoDS_Shape shape = occt::read_step(occt::to_step(part)).shape;
        const double error = occt::mass_of(shape).volume / volume - 1;
        if (!(std::abs(error) < 1e-3))
            throw std::runtime_error("the volume from STEP is off by " + std::to_string(error));
        shapes++;
        try {
            const Part back = occt::to_part(shape);
            if (!is_same_solid(part, back)) {
                wrong++;
                throw std::runtime_error("it came back WRONG");
            }
            if (!is_single_axis(part)) return void(others_returned++);
            returned++;
            steps_before += part.steps().size();
            steps_after += back.steps().size();
        } catch (const Error &) {
            if (is_single_axis(part)) throw;
        }
    }

    void print() {
        const auto share = [](const char *what, size_t count, size_t total) {
            std::printf("%s: %zu of %zu (%.2f%%)\n", what, count, total, 100.0 * double(count) / double(total));
        };
        std::printf("OpenCascade %s\n", OCC_VERSION_COMPLETE);
        if (!milliseconds.empty()) {
            std::sort(milliseconds.begin(), milliseconds.end());
            const double total = std::accumulate(milliseconds.begin(), milliseconds.end(), 0.0);
            std::printf("Build and measure, CPU time a part over %zu parts: mean %.3f ms, median %.3f ms\n",
                        milliseconds.size(), total / double(milliseconds.size()),
                        milliseconds[milliseconds.size() / 2]);
            return;
        }
        share("Valid shapes with the stated volume after STEP", shapes, parts);
        share("Single-axis parts that come back as the same solid", returned, single_axis);
        std::printf("Their steps: %zu as designed, %zu as read\n", steps_before, steps_after);
        std::printf("Other parts that come back as the same solid: %zu\n", others_returned);
        std::printf("Parts that come back wrong with no error: %zu\n", wrong);
    }
};

} // namespace

int main(int count, char **arguments) {
    const bool times = count == 2 && std::string_view(arguments[1]) == "--time";
    if (count > 1 && !times) return std::cerr << "usage: billet-occt-evaluate [--time] < ROWS\n", 2;
    Message::DefaultMessenger()->ChangePrinters().Clear();
    Tally tally;
    std::string id, json;
    for (double volume; std::cin >> id >> volume && std::getline(std::cin, json); tally.parts++) {
        try {
            const Part part = Part::from_bytes(json);
            times ? tally.time(part) : tally.round_trip(part, volume);
        } catch (const std::exception &error) {
            std::cerr << id << ": " << error.what() << '\n';
        }
    }
    tally.print();
    return tally.parts == 0 || tally.wrong > 0;
}
