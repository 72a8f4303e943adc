#include "curvegp/core/gp/optimizer.h"

#include <cmath>

#include "tests/testing.h"

namespace curvegp {
namespace {

absl::StatusOr<double> Bowl(const Vector& x, Vector& gradient) {
  gradient = x.array() - 3;
  return 0.5 * gradient.squaredNorm();
}

TEST(Minimize, RespectsBoundsAndPriors) {
  const std::vector<Parameter> parameters = {{}, {.upper = 1}, {.prior_stddev = 1}};
  ASSERT_OK_AND_ASSIGN(const Minimum minimum, Minimize(Bowl, parameters, {.tolerance = 1e-12}));
  EXPECT_TRUE(minimum.point.isApprox(Eigen::Vector3d(3, 1, 1.5), 1e-5)) << minimum.point;
}

TEST(Minimize, RestartsEscapeALocalMinimum) {
  const Objective wells = [](const Vector& x, Vector& gradient) {
    gradient[0] = 4 * x[0] * (x[0] * x[0] - 1) + 0.5;
    return std::pow(x[0] * x[0] - 1, 2) + 0.5 * x[0];
  };
  const std::vector<Parameter> parameters = {{.start = 1}};
  EXPECT_GT(Minimize(wells, parameters, {})->point[0], 0);
  EXPECT_LT(Minimize(wells, parameters, {.restarts = 12})->point[0], 0);
}

TEST(Minimize, StepsBackFromPointsThatFail) {
  const Objective fenced = [](const Vector& x, Vector& gradient) {
    return x[0] > 3.1 ? absl::InvalidArgumentError("singular") : Bowl(x, gradient);
  };
  const std::vector<Parameter> parameters = {{.start = -4}};
  EXPECT_NEAR(Minimize(fenced, parameters, {.tolerance = 1e-9})->point[0], 3, 1e-3);
}

TEST(Minimize, EndsWhenCancelled) {
  int calls = 0;
  const Objective cancelled = [&](const Vector& x, Vector& gradient) {
    return ++calls > 1 ? absl::CancelledError("gone") : Bowl(x, gradient);
  };
  const std::vector<Parameter> parameters(2);
  EXPECT_TRUE(Fails(Minimize(cancelled, parameters, {}), absl::StatusCode::kCancelled, "gone"));
  EXPECT_EQ(calls, 2);
}

}  // namespace
}  // namespace curvegp
