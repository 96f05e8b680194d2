// Uses all of billet.hpp that needs no network, against figures worked out by hand. The argument is the sample lug.

#include <cmath>
#include <cstring>
#include <iostream>

#include <billet.hpp>

#include "expect.hpp"

namespace {

const double PI = std::acos(-1.0);

double lug_volume(double thickness, double eye) { return thickness * (600 + PI * (50 - eye * eye / 4)) - 27 * PI; }

bool is_at(const double (&point)[2], double x, double y) { return std::hypot(point[0] - x, point[1] - y) < 1e-12; }

void walking(const billet::Part &lug) {
    EXPECT(lug.name() == "Lug" && lug.has_units() && lug.steps().size() == 2);
    const billet_step &plate = lug.steps()[0], &pin_hole = lug.steps()[1];
    EXPECT(plate.operation == BILLET_OPERATION_ADD && plate.span[1] == 5);
    EXPECT(pin_hole.operation == BILLET_OPERATION_CUT && std::string(pin_hole.label) == "Pin hole");
    EXPECT(pin_hole.plane.x_axis[1] == 1 && pin_hole.plane.normal[0] == 1);

    const auto loops = billet::loops(billet::faces(plate)[0]);
    EXPECT(loops.size() == 2 && loops[0].curve_count == 4 && loops[1].curve_count == 1);
    const billet_curve &line = billet::curves(loops[0])[3], &arc = billet::curves(loops[0])[1];
    EXPECT(line.kind == BILLET_CURVE_LINE && is_at(line.start, 0, 10) && is_at(line.end, 0, -10));
    EXPECT(arc.kind == BILLET_CURVE_ARC && is_at(arc.middle, 40, 0) && is_at(arc.centre, 30, 0) && arc.radius == 10);
    const billet_curve &eye = billet::curves(loops[1])[0];
    EXPECT(eye.kind == BILLET_CURVE_CIRCLE && is_at(eye.centre, 30, 0) && is_at(eye.start, 34, 0) && eye.radius == 4);

    // Steps carry all but the named dimensions, which come last in the file.
    const std::string rebuilt = billet::Part::from_steps(lug.steps(), "Lug").to_bytes(), original = lug.to_bytes();
    EXPECT(rebuilt == original.substr(0, original.find(",\n  \"dimensions\"")) + "\n}\n");
}

void solid(const billet::Part &lug) {
    const billet_measures measures = lug.measure();
    EXPECT(is_near(measures.volume_mm3, lug_volume(5, 8)));
    EXPECT(is_near(measures.area_mm2, 2 * (600 + 34 * PI) + 5 * (80 + 18 * PI) + 36 * PI));
    EXPECT(is_near(measures.low[1], -10) && is_near(measures.high[0], 40) && is_near(measures.centre_of_mass[2], 2.5));
    EXPECT(lug.topology().bodies == 1 && lug.topology().through_holes == 1);

    const billet::Mesh mesh = lug.mesh();
    double volume = 0;
    for (size_t first = 0; first < 3 * mesh->triangle_count; first += 3) {
        const auto corner = [&](size_t index) {
            EXPECT(mesh->triangles[first + index] < mesh->vertex_count);
            return mesh->vertices + 3 * size_t{mesh->triangles[first + index]};
        };
        const double *a = corner(0), *b = corner(1), *c = corner(2);
        for (int x = 0; x < 3; x++) volume += a[x] * (b[(x + 1) % 3] * c[(x + 2) % 3] - b[(x + 2) % 3] * c[(x + 1) % 3]) / 6;
    }
    EXPECT(is_near(volume, lug_volume(5, 8)));
    EXPECT(lug.mesh(BILLET_DETAIL_COARSE)->triangle_count < mesh->triangle_count);

    const std::string png = lug.picture(96, 64);
    EXPECT(png.substr(1, 3) == "PNG" && png[19] == 96 && png[23] == 64);
    EXPECT(lug.to_bytes("STL").size() == 84 + 50 * mesh->triangle_count);
}

void dimensions(const billet::Part &lug) {
    EXPECT(lug.dimensions().size() == 2 && std::string(lug.dimensions()[1].name) == "eye_diameter");
    const double half_inch = billet::parse_quantity("1/2 in", BILLET_QUANTITY_LENGTH);
    const billet::Part changed = lug.with_dimensions({{"thickness", 8}, {"eye_diameter", half_inch}});
    EXPECT(is_near(changed.measure().volume_mm3, lug_volume(8, 12.7)));
    EXPECT(changed.dimensions()[0].value == 8 && lug.dimensions()[0].value == 5);
    EXPECT(failure([&] { lug.with_dimensions({{"eye_diameter", 25}}); }) == BILLET_ERROR_INVALID_PART);
}

void files(const billet::Part &lug) {
    lug.save("öse 图.JSON");
    EXPECT(billet::Part::load("öse 图.JSON").to_bytes() == lug.to_bytes());
    lug.save("lug.txt", "skexgen");
    EXPECT(!billet::Part::load("lug.txt").has_units());
    EXPECT(is_near(billet::Part::from_bytes(lug.to_bytes("deepcad")).measure().volume_mm3, lug_volume(5, 8)));
    EXPECT(failure([&] { lug.save(std::string("a.json\0b", 8)); }) == BILLET_ERROR_ARGUMENT);
}

void engine_and_callbacks() {
    std::string heard;
    billet::set_log([&](billet_log_level level, std::string_view message) {
        if (level == BILLET_LOG_DEBUG) heard += message;
        throw std::logic_error("must not reach the library");
    }, BILLET_LOG_DEBUG);
    billet::Options options;
    options.device = BILLET_DEVICE_CPU;
    options.threads = 3;
    const billet::Engine engine(options);
    billet::set_log(nullptr);
    const billet_info &info = engine.info();
    EXPECT(info.device == BILLET_DEVICE_CPU && info.threads == 3 && std::strncmp(info.runtime_version, "1.", 2) == 0);
    EXPECT(heard.find(info.runtime_library) != std::string::npos);

    const auto request = billet::Request::generate(std::nullopt, 1000);
    EXPECT(failure([&] { engine.run(request, [](double) { return false; }); }) == BILLET_ERROR_CANCELLED);
    const auto throwing = [](double) -> bool { throw billet::Error(77, "the host's own"); };
    EXPECT(failure([&] { engine.run(request, throwing); }) == 77);
}

} // namespace

int main(int, char **arguments) {
    EXPECT(billet_abi_version() == BILLET_ABI_VERSION);
    const billet::Part lug = billet::Part::load(arguments[1]);
    walking(lug);
    solid(lug);
    dimensions(lug);
    files(lug);
    engine_and_callbacks();
    std::cout << billet::version();
}
