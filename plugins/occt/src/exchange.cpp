// XCAF documents and STEP files.

#include <iomanip>
#include <sstream>

#include <BRepBuilderAPI_Transform.hxx>
#include <Interface_Check.hxx>
#include <Interface_CheckIterator.hxx>
#include <STEPCAFControl_Writer.hxx>
#include <STEPControl_Reader.hxx>
#include <StepBasic_Product.hxx>
#include <StepBasic_ProductDefinition.hxx>
#include <StepBasic_ProductDefinitionFormation.hxx>
#include <StepData_Protocol.hxx>
#include <StepData_StepModel.hxx>
#include <StepData_StepWriter.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XCAFDoc_Area.hxx>
#include <XCAFDoc_Centroid.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XCAFDoc_Volume.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>

#include "kernel.hpp"

namespace billet::occt {
namespace {

constexpr double MILLIMETRE = 0.001;

// OpenCascade writes raw UTF-8, which the standard forbids, and cannot be given escapes. So it is given this name.
constexpr std::string_view STAND_IN = "BILLET_NAME";

TCollection_ExtendedString name_of(const Part &part) {
    return {part.name().empty() ? "Part" : part.name().c_str(), true};
}

// Text as it stands between the quotes of an ISO 10303-21 string.
std::string escaped(const TCollection_ExtendedString &text) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out << std::hex << std::uppercase << std::setfill('0');
    for (int index = 1; index <= text.Length(); index++) {
        const unsigned unit = text.Value(index);
        // Quotes and backslashes could be doubled instead, but OpenCascade misreads some strings that have them.
        if (unit >= ' ' && unit <= '~' && unit != '\'' && unit != '\\') {
            out << char(unit);
        } else if (unit >= 0xD800 && unit < 0xDC00) {
            const unsigned point = 0x10000 + ((unit - 0xD800) << 10) + (text.Value(++index) - 0xDC00);
            out << "\\X4\\" << std::setw(8) << point << "\\X0\\";
        } else {
            out << "\\X2\\" << std::setw(4) << unit << "\\X0\\";
        }
    }
    return out.str();
}

std::string with_name(std::string file, const std::string &name) {
    for (size_t at = 0; (at = file.find(STAND_IN, at)) != std::string::npos; at += name.size()) {
        file.replace(at, STAND_IN.size(), name);
    }
    return file;
}

[[noreturn]] void damaged(const std::string &cause) { throw Error(BILLET_ERROR_FORMAT, "damaged STEP file: " + cause); }

// OpenCascade carries on past what it cannot read, which may be a whole solid.
void require_no_failure(const Handle(Interface_Check) &check) {
    if (!check->HasFailed()) return;
    // Colours and annotations do not change the solid.
    const std::string_view type = check->HasEntity() ? check->Entity()->DynamicType()->Name() : "";
    if (type.rfind("StepVisual_", 0) != 0 && type.rfind("StepDimTol_", 0) != 0) damaged(check->CFail(1));
}

void require_no_failure(const Interface_CheckIterator &checks) {
    for (checks.Start(); checks.More(); checks.Next()) require_no_failure(checks.Value());
}

std::string product_name(STEPControl_Reader &reader) {
    const auto root = Handle(StepBasic_ProductDefinition)::DownCast(reader.RootForTransfer(1));
    if (!root || !root->Formation() || !root->Formation()->OfProduct()) return {};
    const Handle(TCollection_HAsciiString) name = root->Formation()->OfProduct()->Name();
    if (!name || name->Search("Open CASCADE STEP translator") == 1) return {};
    // Going through UTF-16 mends a name that was saved in Latin-1.
    return TCollection_AsciiString(TCollection_ExtendedString(name->ToCString(), true)).ToCString();
}

} // namespace

TDF_Label add(const Handle(TDocStd_Document) &document, const Part &part, const Message_ProgressRange &range) {
    if (!document) throw Error(BILLET_ERROR_ARGUMENT, "the document is null");
    TopoDS_Shape shape = to_shape(part, range);
    const billet_measures measures = part.measure();
    return guarded(BILLET_ERROR_INTERNAL, "OpenCascade could not add the part to the document", [&] {
        double unit = MILLIMETRE;
        XCAFDoc_DocumentTool::GetLengthUnit(document, unit);
        const double scale = MILLIMETRE / unit;
        if (scale != 1) {
            gp_Trsf scaling;
            scaling.SetScaleFactor(scale);
            shape = BRepBuilderAPI_Transform(shape, scaling, true);
        }
        const TDF_Label label = XCAFDoc_DocumentTool::ShapeTool(document->Main())->AddShape(shape, false);
        TDataStd_Name::Set(label, name_of(part));
        XCAFDoc_Area::Set(label, measures.area_mm2 * scale * scale);
        XCAFDoc_Volume::Set(label, measures.volume_mm3 * scale * scale * scale);
        XCAFDoc_Centroid::Set(label, xyz(measures.centre_of_mass) * scale);
        return label;
    });
}

std::string to_step(const Part &part, const Message_ProgressRange &range) {
    return guarded(BILLET_ERROR_FORMAT, "OpenCascade could not write STEP", [&] {
        Message_ProgressScope scope(range, "Writing STEP", 2);
        const Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
        XCAFDoc_DocumentTool::SetLengthUnit(document, MILLIMETRE);
        TDataStd_Name::Set(add(document, part, scope.Next()), STAND_IN.data());

        STEPCAFControl_Writer writer;
        const bool transferred = writer.Transfer(document, STEPControl_AsIs, nullptr, scope.Next());
        stop_if_cancelled(scope);
        if (!transferred) throw Standard_Failure("the solid was not translated");
        const Handle(StepData_StepModel) model = writer.ChangeWriter().Model();
        StepData_StepWriter printer(model);
        printer.SendModel(Handle(StepData_Protocol)::DownCast(model->Protocol()));
        std::ostringstream file;
        printer.Print(file);
        return with_name(file.str(), escaped(name_of(part)));
    });
}

NamedShape read_step(std::string_view content, const Message_ProgressRange &range) {
    return guarded(BILLET_ERROR_FORMAT, "OpenCascade could not read the STEP file", [&] {
        const size_t start = content.find("ISO-10303-21;"), end = content.rfind("END-ISO-10303-21");
        if (start == content.npos) throw Error(BILLET_ERROR_FORMAT, "not a STEP file: it lacks ISO-10303-21");
        if (end == content.npos) damaged("its end is missing");
        std::istringstream stream{std::string(content.substr(start))};
        STEPControl_Reader reader;
        if (reader.ReadStream("", stream) != IFSelect_RetDone) damaged("its syntax is wrong");
        require_no_failure(reader.Model()->GlobalCheck());
        require_no_failure(reader.WS()->ModelCheckList(false));
        reader.SetSystemLengthUnit(1);

        Message_ProgressScope scope(range, "Reading STEP", 1);
        reader.TransferRoots(scope.Next());
        stop_if_cancelled(scope);
        require_no_failure(reader.WS()->TransferReader()->TransientProcess()->CheckList(true));
        if (reader.NbShapes() == 0) throw Error(BILLET_ERROR_FORMAT, "the STEP file holds no shape");
        return NamedShape{reader.OneShape(), product_name(reader)};
    });
}

} // namespace billet::occt
