// Wrong reference values, by Student-t reweighting. A row that the others contradict gets extra
// noise, so it stays in the data but hardly pulls the fit.
#pragma once

#include "curvegp/core/training/task.h"

namespace curvegp {

// Each residual over its predicted standard deviation, rescaled so that ordinary rows have a robust
// scale of 1.
Vector RobustZScores(const Vector& targets, const Marginals& predicted);

struct RowWeights {
  // To replace Task::outlier_variance.
  Vector outlier_variance;
  // Whether nearly all the squared error comes from rows that had full weight and now lose it. The
  // fit was then a fit to them, and may have hidden smaller mistakes.
  bool misled;
};

// One step of reweighting, from each row as predicted without its group. It is not iterated to
// convergence: rows that are hard but right predict each other, so each step would make them look
// more wrong.
RowWeights WeighRows(const Task& task, const Marginals& held_out);

}  // namespace curvegp
