#include "curvegp/core/training/pooling.h"

#include <cmath>

#include "boost/math/tools/minima.hpp"
#include "curvegp/core/models/targets/class_model.h"

namespace curvegp {

Pooling::Pooling(const Task& task, const Groups& by_class) : task_(task) {
  for (const RowList& own : by_class) {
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
  return task_.GroupsPerRow() * sum;
}

double Pooling::BestShare(const Matrix& first, const Matrix& second) const {
  // The prior on the share is Gaussian, about one half.
  constexpr double kPoolingPriorStddev = 0.25;
  const auto loss = [&](double share) {
    return Loss((1 - share) * first + share * second) +
           std::pow((share - 0.5) / kPoolingPriorStddev, 2) / 2;
  };
  return boost::math::tools::brent_find_minima(loss, 0.0, 1.0, /*bits=*/10).first;
}

}  // namespace curvegp
