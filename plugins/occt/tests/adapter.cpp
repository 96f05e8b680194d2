// The adapter against solids that OpenCascade makes by itself, and against arithmetic.

#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <regex>
#include <sstream>

#include <BRepAlgoAPI_Cut.hxx>
#include <BRepAlgoAPI_Fuse.hxx>
#include <BRepBuilderAPI_NurbsConvert.hxx>
#include <BRepBuilderAPI_Transform.hxx>
#include <BRepCheck_Analyzer.hxx>
#include <BRepPrimAPI_MakeBox.hxx>
#include <BRepPrimAPI_MakeCone.hxx>
#include <BRepPrimAPI_MakeCylinder.hxx>
#include <BRepPrimAPI_MakeSphere.hxx>
#include <BRepPrimAPI_MakeWedge.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <Geom_Surface.hxx>
#include <Interface_Static.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Message_ProgressIndicator.hxx>
#include <STEPControl_Writer.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Face.hxx>
#include <XCAFDoc_Area.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XCAFDoc_Volume.hxx>

#include "../src/kernel.hpp"

using namespace billet;
using namespace billet::occt;

#define EXPECT(condition) expect(condition, __LINE__, #condition)
#define EXPECT_STEPS(shape, wanted) expect_text(steps_of(shape), wanted, __LINE__)
#define EXPECT_ERROR(job, wanted) expect_text(error_of([&] { job; }), wanted, __LINE__, true)

namespace {

int failures = 0;

void expect(bool holds, int line, const std::string &what) {
    if (!holds) failures++, std::cerr << "line " << line << ": " << what << '\n';
}

void expect_text(const std::string &found, const std::string &wanted, int line, bool in_part = false) {
    expect(in_part ? found.find(wanted) != found.npos : found == wanted, line, "found \"" + found + "\"");
}

template <class Job> std::string error_of(Job job) {
    try {
        job();
    } catch (const Error &error) {
        return error.what();
    }
    return "no error";
}

bool is_near(double found, double wanted) { return std::abs(found / wanted - 1) < 1e-7; }

TopoDS_Shape box(const gp_Pnt &low, const gp_Pnt &high) { return BRepPrimAPI_MakeBox(low, high).Shape(); }

TopoDS_Shape rod(const gp_Pnt &foot, double radius, double length, const gp_Dir &axis = gp::DZ()) {
    return BRepPrimAPI_MakeCylinder({foot, axis}, radius, length).Shape();
}

TopoDS_Shape operator+(const TopoDS_Shape &a, const TopoDS_Shape &b) { return BRepAlgoAPI_Fuse(a, b).Shape(); }
TopoDS_Shape operator-(const TopoDS_Shape &a, const TopoDS_Shape &b) { return BRepAlgoAPI_Cut(a, b).Shape(); }

TopoDS_Shape both(const TopoDS_Shape &a, const TopoDS_Shape &b) {
    TopoDS_Compound compound;
    BRep_Builder builder;
    builder.MakeCompound(compound), builder.Add(compound, a), builder.Add(compound, b);
    return compound;
}

TopoDS_Shape plate() { return box({0, 0, 0}, {80, 40, 6}); }

// Each step as its label, span and loops: a circle's diameter after "d", or else the number of curves.
std::string steps_of(const TopoDS_Shape &shape) {
    const Part part = to_part(shape);
    std::ostringstream text;
    for (const billet_step &step : part.steps()) {
        text << (&step == part.steps().begin() ? "" : "; ") << step.label << ' ' << step.span[0] << ".."
             << step.span[1];
        for (const billet_face &face : faces(step)) {
            for (const billet_loop &loop : loops(face)) {
                text << (&loop == face.loops ? " " : "-");
                loop.curve_count == 1 ? text << 'd' << 2 * loop.curves->radius : text << loop.curve_count;
            }
        }
    }
    return text.str();
}

std::string step_json(const std::string &operation, const std::string &span, const std::string &faces) {
    return R"({"operation": ")" + operation + R"(", "span": [)" + span + R"(], "faces": [)" + faces +
           R"(], "plane": {"origin": [0, 0, 0], "x_axis": [1, 0, 0], "normal": [0, 0, 1]}})";
}

std::string rectangle_json(int left, int front, int right, int back) {
    const auto at = [](int x, int y) { return R"({"point": [)" + std::to_string(x) + "," + std::to_string(y) + "]}"; };
    return R"({"path": [)" + at(left, front) + "," + at(left, back) + "," + at(right, back) + "," + at(right, front) +
           "]}";
}

std::string circle_json(int x, int y, int radius) {
    return R"({"circle": {"centre": [)" + std::to_string(x) + "," + std::to_string(y) + R"(], "radius": )" +
           std::to_string(radius) + "}}";
}

std::string face_json(const std::string &boundary, const std::string &holes = "") {
    return R"({"boundary": )" + boundary + R"(, "holes": [)" + holes + "]}";
}

Part part_from(const std::string &steps) {
    return Part::from_bytes(R"({"format": "billet-part", "version": 1, "steps": [)" + steps + "]}");
}

void shapes_have_true_merged_faces() {
    const std::string left = face_json(rectangle_json(0, 0, 30, 40)), right = face_json(rectangle_json(30, 0, 80, 40));
    const TopoDS_Shape shape = to_shape(part_from(step_json("add", "0, 2", left + "," + right) + "," +
                                                  step_json("add", "2, 6", face_json(rectangle_json(0, 0, 80, 40))) +
                                                  "," + step_json("cut", "0, 6", face_json(circle_json(30, 20, 5)))));
    std::map<std::string, int> kinds;
    for (const TopoDS_Shape &face : all(shape, TopAbs_FACE))
        kinds[BRep_Tool::Surface(TopoDS::Face(face))->DynamicType()->Name()]++;
    EXPECT(shape.ShapeType() == TopAbs_SOLID && BRepCheck_Analyzer(shape).IsValid());
    EXPECT((kinds == std::map<std::string, int>{{"Geom_Plane", 6}, {"Geom_CylindricalSurface", 1}}));
    EXPECT(is_near(mass_of(shape).volume, 6 * (3200 - 25 * M_PI)));

    const Part trimmed = part_from(step_json("add", "0, 6", face_json(circle_json(30, 20, 10))) + "," +
                                   step_json("intersect", "1, 3", left + "," + right));
    EXPECT(all(to_shape(trimmed), TopAbs_FACE).size() == 3 && is_near(mass_of(to_shape(trimmed)).volume, 200 * M_PI));

    const std::string touching = circle_json(20, 20, 5) + "," + circle_json(30, 20, 5) + "," + circle_json(60, 5, 5);
    const Part pinched = part_from(step_json("add", "0, 1", face_json(rectangle_json(0, 0, 80, 40), touching)));
    EXPECT(is_near(mass_of(to_shape(pinched)).volume, 3200 - 75 * M_PI));
    EXPECT_ERROR(to_shape(part_from(step_json("add", "0, 1", left) + "," + step_json("cut", "0, 1", left))),
                 "nothing is left");
}

void steps_are_those_a_person_would_draw() {
    EXPECT_STEPS(plate() - rod({10, 10, 0}, 2, 6) - rod({70, 30, 0}, 2, 6) - rod({40, 20, 0}, 5, 6),
                 "Base 0..6 4; Hole 0..6 d10; Holes 0..6 d4 d4");
    EXPECT_STEPS(plate() - rod({40, 20, 0}, 3, 6) - rod({40, 20, 4}, 5, 2),
                 "Base 0..6 4; Counterbore 4..6 d10; Hole 0..6 d6");
    EXPECT_STEPS(plate() + rod({40, 20, 6}, 10, 100) - rod({40, 20, 0}, 4, 106),
                 "Base 0..6 4; Boss 6..106 d20; Hole 0..106 d8");
    EXPECT_STEPS(rod({0, 0, 0}, 5, 20) + rod({0, 0, 20}, 20, 4), "Base 20..24 d40; Boss 0..20 d10");
    EXPECT_STEPS(plate() - box({30, 0, 3}, {50, 10, 6}) - rod({10, 10, 0}, 2, 6),
                 "Base 0..6 4; Pocket 3..6 4; Hole 0..6 d4");
    EXPECT_STEPS(plate() + box({80, 10, 2}, {90, 30, 4}) - rod({10, 10, 0}, 2, 6),
                 "Base 0..6 4; Boss 2..4 4; Hole 0..6 d4");
    EXPECT_STEPS(plate() - (rod({40, 20, 4}, 12, 2) - rod({40, 20, 4}, 10, 2)) - rod({40, 20, 0}, 3, 6),
                 "Base 0..6 4; Pocket 4..6 d24-d20; Hole 0..6 d6");
    const TopoDS_Shape tray = box({0, 0, 0}, {60, 40, 20}) - box({2, 2, 2}, {58, 38, 20});
    EXPECT_STEPS(tray, "Base 0..20 4; Pocket 2..20 4");
    EXPECT_STEPS(tray + rod({10, 10, 2}, 3, 5) + rod({50, 30, 2}, 3, 5) - rod({10, 10, 0}, 1, 7),
                 "Base 0..20 4; Pocket 2..20 4; Bosses 2..7 d6 d6; Hole 0..7 d2");
    EXPECT_STEPS(plate() - box({10, 10, 2}, {20, 20, 4}), "Base 0..6 4; Pocket 2..4 4");
    EXPECT_STEPS(both(plate(), box({0, 0, 10}, {80, 40, 16})) - rod({10, 10, 0}, 2, 16),
                 "Base 0..6 4; Boss 10..16 4; Hole 0..16 d4");

    // Where several axes would do: the simplest, then a plate's thickness, then upwards.
    EXPECT_STEPS(plate() + box({0, 0, 6}, {6, 40, 50}), "Base -40..0 6");
    EXPECT_STEPS(box({0, 0, 0}, {6, 80, 40}), "Base 0..6 4");
    EXPECT_STEPS(box({0, 0, 0}, {20, 20, 50}), "Base 0..50 4");

    const TopoDS_Shape washer = rod({0, 0, 0}, 10, 2) - rod({0, 0, 0}, 4, 2);
    EXPECT_STEPS(BRepBuilderAPI_NurbsConvert(washer).Shape(), "Base 0..2 d20; Hole 0..2 d8");
}

void other_shapes_are_refused_with_the_reason() {
    EXPECT_ERROR(to_part(plate() - BRepPrimAPI_MakeCone({{40, 20, 0}, gp::DZ()}, 2, 5, 6).Shape()), "a cone");
    EXPECT_ERROR(to_part(BRepPrimAPI_MakeSphere(5).Shape()), "spherical");
    EXPECT_ERROR(to_part(BRepBuilderAPI_NurbsConvert(BRepPrimAPI_MakeSphere(5).Shape()).Shape()), "free-form");
    EXPECT_ERROR(to_part(plate() - rod({10, 10, 0}, 2, 6) - rod({0, 30, 3}, 0.01, 1, gp::DX())), "one axis");
    // A draft of under a hundredth of a degree.
    EXPECT_ERROR(to_part(BRepPrimAPI_MakeWedge(10, 10, 10, 0.001, 0.001, 9.999, 9.999).Shape()), "a flat face slopes");
    EXPECT_ERROR(to_part(all(plate(), TopAbs_SHELL)[0]), "no solid");
    EXPECT_ERROR(to_part({}), "no solid");
    EXPECT_ERROR(to_part(plate().Reversed()), "inside out");
    EXPECT_ERROR(to_part(both(plate(), all(box({0, 0, 9}, {1, 1, 10}), TopAbs_FACE)[0])), "belong to no solid");
    EXPECT_ERROR(to_part(both(plate(), rod({10, 10, 3}, 2, 6))), "overlap");
}

// On a coarse grid, walls often coincide or touch. Every other solid is turned and moved.
void random_stacks_come_back() {
    std::mt19937 dice(1);
    const auto roll = [&](unsigned sides) { return int(dice() % sides); };
    for (int trial = 0; trial < 40; trial++) {
        std::string steps = step_json("add", "0, 3", face_json(rectangle_json(-2, -2, 12, 12)));
        for (int count = 2 + roll(4); count > 0; count--) {
            const int x = roll(11), y = roll(11), size = 1 + roll(4), low = roll(4), high = low + 1 + roll(3);
            const std::string loop =
                roll(2) ? circle_json(x, y, size) : rectangle_json(x - size, y - 2, x + size, y + 2);
            steps += "," + step_json(roll(2) ? "add" : "cut", std::to_string(low) + "," + std::to_string(high),
                                     face_json(loop));
        }
        gp_Trsf turn;
        if (trial % 2) turn.SetRotation({{50, -70, 20}, {1, 2, 3}}, trial);
        const Part part = part_from(steps);
        const billet_measures before = part.measure();
        const std::string error = error_of([&] {
            const billet_measures after = to_part(to_shape(part).Moved(turn)).measure();
            const gp_Pnt centre = gp_Pnt(xyz(before.centre_of_mass)).Transformed(turn);
            expect(is_near(after.volume_mm3, before.volume_mm3) && is_near(after.area_mm2, before.area_mm2) &&
                       centre.Distance(xyz(after.centre_of_mass)) < 1e-6,
                   __LINE__, "wrong: " + steps);
        });
        expect(error == "no error", __LINE__, error + ": " + steps);
    }
}

void documents_get_the_name_and_measures() {
    for (const double metres : {0.001, 0.0254}) {
        const Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
        XCAFDoc_DocumentTool::SetLengthUnit(document, metres);
        const TDF_Label label = add(document, to_part(plate(), "Träger"));
        const double unit = 1000 * metres;
        double area = 0, volume = 0;
        Handle(TDataStd_Name) name;
        EXPECT(label.FindAttribute(TDataStd_Name::GetID(), name) &&
               name->Get() == TCollection_ExtendedString("Träger", true));
        EXPECT(XCAFDoc_Area::Get(label, area) && is_near(area * unit * unit, 7840));
        EXPECT(XCAFDoc_Volume::Get(label, volume) && is_near(volume * unit * unit * unit, 19200));
        EXPECT(is_near(mass_of(XCAFDoc_ShapeTool::GetShape(label)).volume, volume));
    }
}

void names_stay_text() {
    const std::string names[] = {"Träger Ø8 支架 🔩", "a','b');\n#1 = END-ISO-10303-21; /* \\X2\\00E4\\X0\\ \\",
                                 "BILLET_NAME", std::string(300, 'x') + " y"};
    for (const std::string &name : names) {
        const std::string file = to_step(to_part(plate(), name));
        EXPECT(std::all_of(file.begin(), file.end(),
                           [](char next) { return next == '\n' || (next >= ' ' && next <= '~'); }));
        const NamedShape read = read_step(file);
        expect_text(read.name, name, __LINE__);
        EXPECT(is_near(mass_of(read.shape).volume, 19200));
    }
    EXPECT(to_step(to_part(plate(), "Träger")).find("PRODUCT('Tr\\X2\\00E4\\X0\\ger'") != std::string::npos);
}

std::string written_by_opencascade(const TopoDS_Shape &shape, const char *unit) {
    STEPControl_Writer writer;
    Interface_Static::SetCVal("write.step.unit", unit);
    writer.Model(true);
    writer.Transfer(shape, STEPControl_AsIs);
    writer.Write("foreign.step");
    Interface_Static::SetCVal("write.step.unit", "MM");
    std::ostringstream content;
    content << std::ifstream("foreign.step").rdbuf();
    return content.str();
}

void foreign_files_are_read_whole_or_not_at_all() {
    const TopoDS_Shape drilled = plate() - rod({40, 20, 0}, 5, 6);
    for (const auto &[unit, mark] : {std::pair("INCH", "'INCH'"), std::pair("M", "SI_UNIT($,.METRE.)")}) {
        const std::string file = written_by_opencascade(drilled, unit);
        EXPECT(file.find(mark) != file.npos && read_step(file).name.empty());
        EXPECT_STEPS(read_step("\xEF\xBB\xBF\r\n" + file).shape, "Base 0..6 4; Hole 0..6 d10");
    }
    const std::string file = written_by_opencascade(both(drilled, rod({0, 0, 10}, 1, 1)), "MM");
    EXPECT_ERROR(read_step(file.substr(0, file.size() / 2)), "its end is missing");
    EXPECT_ERROR(read_step("solid"), "not a STEP file");
    EXPECT_ERROR(read_step("ISO-10303-21; what END-ISO-10303-21;"), "damaged");
    // Whichever entity is lost, what is read is the whole solid or an error.
    const double volume = mass_of(read_step(file).shape).volume;
    for (const char *entity :
         {"MANIFOLD_SOLID_BREP", "CLOSED_SHELL", "ADVANCED_FACE", "FACE_BOUND", "CIRCLE", "CYLINDRICAL_SURFACE"}) {
        const size_t at = file.rfind(std::string("= ") + entity + "("), start = file.rfind('#', at);
        const std::string damaged = file.substr(0, start) + file.substr(file.find(';', at) + 1);
        error_of(
            [&] { expect(is_near(to_part(read_step(damaged).shape).measure().volume_mm3, volume), __LINE__, entity); });
    }
}

// Some systems save six decimals, so that arcs, lines and their ends no longer quite meet.
void rounded_files_are_read() {
    const TopoDS_Shape link =
        box({0, -7, 0}, {30, 7, 5}) + rod({0, 0, 0}, 7, 5) + rod({30, 0, 0}, 7, 9) - rod({30, 0, 0}, 3, 9);
    gp_Trsf turn;
    turn.SetRotation({{1, 2, 0}, gp::DZ()}, 0.4);
    const std::string file = written_by_opencascade(BRepBuilderAPI_Transform(link, turn, true), "INCH");
    const Part part = to_part(read_step(std::regex_replace(file, std::regex(R"((\.\d{6})\d+)"), "$1")).shape);
    EXPECT(part.steps().size() == 3 && part.steps()[0].faces->loops->curve_count == 4);
    EXPECT(std::abs(part.measure().volume_mm3 / mass_of(link).volume - 1) < 1e-4);
}

class Indicator : public Message_ProgressIndicator {
public:
    explicit Indicator(int patience) : patience_(patience) {}
    void Show(const Message_ProgressScope &, const Standard_Boolean) override { shown++; }
    Standard_Boolean UserBreak() override { return shown >= patience_; }
    int shown = 0;

private:
    int patience_;
};

void jobs_show_progress_and_can_be_cancelled() {
    const TopoDS_Shape drilled = plate() - rod({40, 20, 0}, 5, 6);
    const Part part = to_part(drilled);
    const std::string file = to_step(part);
    using Range = const Message_ProgressRange &;
    const std::function<void(Range)> jobs[] = {
        [&](Range range) { to_shape(part, range); }, [&](Range range) { to_part(drilled, "", range); },
        [&](Range range) { to_step(part, range); }, [&](Range range) { read_step(file, range); }};
    for (const auto &job : jobs) {
        Indicator patient(INT_MAX);
        job(patient.Start());
        EXPECT(patient.shown > 3 && is_near(patient.GetPosition(), 1));
        for (const int patience : {0, patient.shown / 2}) {
            Indicator hasty(patience);
            EXPECT_ERROR(job(hasty.Start()), "cancelled");
        }
    }
}

} // namespace

int main() {
    Message::DefaultMessenger()->ChangePrinters().Clear();
    for (const auto test :
         {shapes_have_true_merged_faces, steps_are_those_a_person_would_draw, other_shapes_are_refused_with_the_reason,
          random_stacks_come_back, documents_get_the_name_and_measures, names_stay_text,
          foreign_files_are_read_whole_or_not_at_all, rounded_files_are_read,
          jobs_show_progress_and_can_be_cancelled}) {
        expect_text(error_of(test), "no error", __LINE__);
    }
    return failures > 0;
}
