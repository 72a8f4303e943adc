#include "curvegp/core/training/pooling.h"

#include <cmath>

#include "boost/math/tools/minima.hpp"
#include "curvegp/core/models/targets/class_model.h"
#include "curvegp/core/training/target_training.h"

namespace curvegp {

Pooling::Pooling(const Task& task, const Groups& members) : task_(task) {
  for (const RowList& own : members) {
    if (RestrictGroups(task.groups, own).size() > 1)
      checkable_.insert(checkable_.end(), own.begin(), own.end());
  }
}

double Pooling::Loss(const Matrix& log_scores) const {
  const Matrix probabilities = Softmax(log_scores);
  double sum = 0;
  for (const Index row : checkable_) {
    sum -= std::log(probabilities(static_cast<Index>(task_.targets[row]), row));
  }
  return GroupsPerRow(task_) * sum;
}

double Pooling::BestShare(const Matrix& first, const Matrix& second) const {
  constexpr double kPriorStddev = 0.25;
  constexpr int kBits = 10;
  const auto loss = [&](double share) {
    return Loss((1 - share) * first + share * second) +
           std::pow((share - 0.5) / kPriorStddev, 2) / 2;
  };
  return boost::math::tools::brent_find_minima(loss, 0.0, 1.0, kBits).first;
}

}  // namespace curvegp
