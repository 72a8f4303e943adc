// A data set, checked and turned into numbers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/layout.h"
#include "curvegp/core/dataset/curve_table.h"
#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/dataset/folds.h"
#include "curvegp/core/dataset/target_transform.h"

namespace curvegp {

// Immutable once Tabulate has returned it.
struct TrainingSet {
  // A curve for each of a column's rows, on the transformed scale.
  struct Responses {
    Axis axis;
    // NaN where a point is missing, and with those points inferred.
    Matrix measured;
    Matrix completed;
  };

  struct Column {
    std::string name;
    // The set's rows that have a value, without exact copies. The other fields follow this order.
    RowList rows;
    TargetTransform transform = {};
    Bounds bounds = {};
    // Numbers, indices into `classes`, or the means of `responses`.
    Vector values = {};
    // For a number, `values` on the transformed scale.
    Vector transformed = {};
    // The labels that occur.
    std::vector<std::string> classes = {};
    std::optional<Responses> responses = {};
  };

  Layout layout;
  // A column of inputs for each sample that has any target. These are the set's rows.
  Matrix inputs;
  std::vector<std::string> ids = {};
  // Where each row stands in the data set.
  RowList sources = {};
  // From the labels or, without any, from FindRepeats.
  Groups groups = {};
  std::vector<Column> targets = {};
  // Refers to the data set's samples.
  CurveFit curves = {};
};

// What to read from the samples. TrainOptions has the meaning of each field.
struct TabulateOptions {
  std::vector<std::string> curves = {};
  std::vector<std::string> covariates = {};
  RangeFilter ranges = {};
  TargetTransform transform = {};
  std::optional<Bounds> bounds = {};
};

// Whether it has values of any of `curves`. Empty means any curve at all.
bool HasPoints(const Sample& sample, const std::vector<std::string>& curves = {});

// Adds to `notes` what it left out or found.
absl::StatusOr<TrainingSet> Tabulate(const Dataset& data, const TabulateOptions& options,
                                     std::vector<std::string>& notes);

}  // namespace curvegp
