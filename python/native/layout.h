// Between an encoding and the package's `Layout`, which says what a matrix's columns are.
#pragma once

#include "python/native/model.h"

namespace ogive::python {

nb::tuple layout_of(const Encoding& encoding);

/// Gives `model` an encoder. Labels that `encoding` lacks go after its features.
void attach(TrainedModel& model, Encoding encoding, const Names& targets = {});

/// `model` with these names for its classes, and the columns that `layout` describes.
Model named(Model model, const Names& classes, const nb::tuple& layout);

}  // namespace ogive::python
