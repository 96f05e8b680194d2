// Billet for OpenCascade 7.6 and later: parts as shapes, shapes as parts, XCAF documents and STEP.
// SPDX-License-Identifier: Apache-2.0
//
// Every failure is a billet::Error; a cancel through a progress range is one with BILLET_ERROR_CANCELLED.
// Shapes are in millimetres, and strings in UTF-8.

#ifndef BILLET_OCCT_HPP
#define BILLET_OCCT_HPP

#include <Message_ProgressRange.hxx>
#include <TDF_Label.hxx>
#include <TopoDS_Shape.hxx>

#include <billet.hpp>

class TDocStd_Document;

namespace billet::occt {

// Engine::run, reporting to OpenCascade's progress indicator and stopping at its cancel.
std::vector<Outcome> run(const Engine &engine, const Request &request, const Message_ProgressRange &range = {});

// A valid solid, or a compound of them, made of planes and cylinders, with coplanar faces merged.
// Its volume has been held against Billet's own measure.
TopoDS_Shape to_shape(const Part &part, const Message_ProgressRange &range = {});

// The steps of a shape that is a stack of extrusions along one axis: a base, then bosses, pockets and holes.
// Any other shape is BILLET_ERROR_REFUSED, with the reason.
Part to_part(const TopoDS_Shape &shape, const std::string &name = {}, const Message_ProgressRange &range = {});

// Adds a part to an XCAF document, in the document's unit, with its name, area, volume and centre of mass.
TDF_Label add(const Handle(TDocStd_Document) &document, const Part &part, const Message_ProgressRange &range = {});

// The content of a STEP file, in millimetres, with the part's name and measures.
// OpenCascade's STEP translator has global state: use it from one thread at a time.
std::string to_step(const Part &part, const Message_ProgressRange &range = {});

struct NamedShape {
    TopoDS_Shape shape;
    // It may be empty.
    std::string name;
};

// All that the content of a STEP file holds, whatever its unit. A file that can be read only in part is an error.
NamedShape read_step(std::string_view content, const Message_ProgressRange &range = {});

} // namespace billet::occt

#endif // BILLET_OCCT_HPP
