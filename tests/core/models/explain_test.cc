// Each family recovers the structure that generated its data.
#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

const Profile& Find(const MemberExplanation& member, Profile::Kind kind, int component = 0) {
  return *std::ranges::find_if(member.profiles, [&](const Profile& profile) {
    return profile.kind == kind && profile.component == component;
  });
}

double Correlation(Vector a, Vector b) {
  a.array() -= a.mean();
  b.array() -= b.mean();
  return a.normalized().dot(b.normalized());
}

Eigen::ArrayXd X(const Profile& profile) { return AsVector(profile.x); }

TEST(Ind, RecoversBetaAndAnEvenLinkInEveryBasisAndPrior) {
  const auto square = [](const Vector& z) { return std::pow(z[0] + 2 * z[1], 2); };
  // Two thirds of the size, so that the link need not extrapolate.
  Dataset inside = Cosines(100, 2, 0, [&](const Vector& z) { return square(z * 2 / 3); });
  ScaleCurves(inside, 2.0 / 3);
  for (const auto& [basis, prior] :
       {std::pair(BasisKind::kPrincipalComponents, CoefficientPrior::kGaussian),
        {BasisKind::kCosine, CoefficientPrior::kLaplace},
        {BasisKind::kBSpline, CoefficientPrior::kGaussian}}) {
    TrainOptions options = Quick("ind");
    options.family = {.basis = basis, .components = 10, .coefficient_prior = prior};
    const Model model = MustTrain(Cosines(100, 1, 0.1, square), options);
    // Closer to the truth than one measurement is.
    EXPECT_LT(ScoreOn(model, inside).rmse, 0.1);

    const MemberExplanation member = model.Explain()->members[0];
    const Profile& link = Find(member, Profile::Kind::kLink);
    EXPECT_GT(Correlation(AsVector(link.mean), X(link).square()), 0.98);
    // Other bases also hold directions in which no curve varies.
    if (basis == BasisKind::kBSpline) continue;
    const Profile& beta = Find(member, Profile::Kind::kCoefficient);
    const Vector truth = (M_PI * X(beta)).cos() + 2 * (2 * M_PI * X(beta)).cos();
    EXPECT_GT(std::abs(Correlation(AsVector(beta.mean), truth)), 0.99);
  }
}

TEST(Ind, OnlyAJointLinkLearnsAProductOfTwoCurves) {
  const auto paired = [](unsigned seed) {
    const auto index = [](const Vector& z) { return 2 + z[0] + z[1]; };
    Dataset data = Cosines(80, seed, 0, index);
    const Dataset other = Cosines(80, seed + 100, 0, index);
    for (size_t i = 0; i < data.samples.size(); ++i) {
      data.samples[i].curves[0].name = "a";
      data.samples[i].curves.emplace_back(other.samples[i].curves[0]).name = "b";
      *data.targets[0].values[i] *= *other.targets[0].values[i];
    }
    return data;
  };
  TrainOptions options = Quick("ind");
  EXPECT_LT(ScoreOn(MustTrain(paired(1), options), paired(2)).rmse, 0.2);
  options.family.additive_link = true;
  // What the best additive function leaves is 1.25, of a total of 3.4.
  EXPECT_NEAR(ScoreOn(MustTrain(paired(1), options), paired(2)).rmse, 1.5, 0.6);
}

TEST(Fam, RecoversItsComponentFunctions) {
  const auto response = [](const Vector& z) { return z[0] * z[0] + 2 * z[1]; };
  const MemberExplanation member =
      MustTrain(Cosines(150, 1, 0.05, response), Quick("fam")).Explain()->members[0];
  const Profile& first = Find(member, Profile::Kind::kComponent, 1);
  const Profile& second = Find(member, Profile::Kind::kComponent, 2);
  EXPECT_GT(Correlation(AsVector(first.mean), X(first).square()), 0.97);
  EXPECT_NEAR(
      std::abs(second.mean.back() - second.mean.front()) / (second.x.back() - second.x.front()), 2,
      0.3);
}

TEST(Fam, LearnsAnInteractionOnlyAtSecondOrder) {
  const auto product = [](const Vector& z) { return 2 * z[0] * z[1]; };
  const Dataset data = Cosines(80, 1, 0.05, product);
  const Dataset test = Cosines(100, 2, 0, product);
  TrainOptions options = Quick("fam");
  EXPECT_GT(ScoreOn(MustTrain(data, options), test).rmse, 0.6);
  options.family.order = 2;
  EXPECT_LT(ScoreOn(MustTrain(data, options), test).rmse, 0.15);
}

TEST(Fgam, SurfaceShowsTheTrueCurvatureAndIsLessSureAtItsEdge) {
  // The integral of f(x, t) = x^2.
  const auto energy = [](const Vector& z) { return z.squaredNorm(); };
  const Surface surface =
      MustTrain(Cosines(80, 1, 0.02, energy), Quick("fgam")).Explain()->members[0].surfaces[0];
  const Index values = std::ssize(surface.x);
  const Vector mean = AsVector(surface.mean).reshaped(Eigen::AutoSize, values).colwise().mean();
  const Vector stddev = AsVector(surface.stddev).reshaped(Eigen::AutoSize, values).colwise().mean();
  // These curves integrate to 0, so they leave the surface's slope open, but not its curvature.
  const Index middle = values / 2;
  const double step = surface.x[middle + 4] - surface.x[middle];
  EXPECT_NEAR((mean[middle - 4] - 2 * mean[middle] + mean[middle + 4]) / (step * step), 2, 0.05);
  EXPECT_GT(stddev[0], stddev[values / 2]);
}

TEST(Length, LearnsATargetThatDependsOnRoughnessAlone) {
  const auto roughness = [](const Vector& z) {
    return z.cwiseProduct(Vector{{1, 2, 3, 4}}).norm();
  };
  const Model model = MustTrain(Cosines(60, 1, 0, roughness), Quick("length"));
  // It varies by 0.7.
  EXPECT_LT(ScoreOn(model, Cosines(100, 2, 0, roughness)).rmse, 0.15);
}

TEST(Explain, SensitivityFollowsWhereTheTargetLooks) {
  Dataset data{{}, {{"y", {}}}};
  const Matrix curves = RandomMatrix(20, 60, 1);
  for (const auto curve : curves.colwise()) {
    data.samples.push_back({"", {{"", EvenGrid(20, 1, 20), ToStdVector(curve)}}});
    data.targets[0].values.emplace_back(curve[12]);
  }
  const Model model = MustTrain(data, Quick("bands"));
  const Profile sensitivity = model.Explain("Y")->sensitivities[0];
  EXPECT_EQ(sensitivity.x[std::ranges::max_element(sensitivity.mean) - sensitivity.mean.begin()],
            13);
  EXPECT_TRUE(Fails(model.Explain("z"), absl::StatusCode::kNotFound, "it has y"));
}

}  // namespace
}  // namespace curvegp
