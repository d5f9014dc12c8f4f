// Everything in Ogive's solver library, with Eigen for the matrices that predictions return.
#pragma once

#include <ogive/bayes.h>
#include <ogive/errors.h>
#include <ogive/estimate.h>
#include <ogive/fit.h>
#include <ogive/inference.h>
#include <ogive/linear_models.h>
#include <ogive/maximize.h>
#include <ogive/option_table.h>
#include <ogive/path.h>

#include <Eigen/Core>
