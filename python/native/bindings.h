// Each adds its part to the module. python/ogive/_core.pyi describes the whole.
#pragma once

#include <nanobind/nanobind.h>

namespace ogive::python {

void bind_bayes(nanobind::module_& module);
void bind_bayes_parameters(nanobind::module_& module);
void bind_estimate(nanobind::module_& module);
void bind_maximize(nanobind::module_& module);
void bind_model(nanobind::module_& module);
void bind_options(nanobind::module_& module);
void bind_ranks(nanobind::module_& module);
void bind_read(nanobind::module_& module);
void bind_regression(nanobind::module_& module);
void bind_scores(nanobind::module_& module);
void bind_tables(nanobind::module_& module);

}  // namespace ogive::python
