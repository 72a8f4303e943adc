#include "curvegp/wire/predict.h"

#include "curvegp/wire/describe.h"
#include "curvegp/wire/limits.h"
#include "curvegp/wire/parse.h"
#include "curvegp/wire/samples.h"
#include "tests/served_models.h"
#include "tests/testing.h"

namespace curvegp::wire {
namespace {

v1::PredictRequest Batch(const SmallModel& small, size_t samples) {
  v1::PredictRequest request;
  for (size_t i = 0; i < samples; ++i) {
    Write(small.samples[i % small.samples.size()], *request.add_samples());
  }
  return request;
}

TEST(WirePredict, GivesEveryNumberThatTheModelDoesAcrossSlices) {
  const SmallModel& small = SmallModelOfSeed(1);
  v1::PredictRequest request = Batch(small, 6000);
  request.set_level(0.8);
  v1::PredictResponse response;
  ASSERT_OK(Predict(small.model, request, response));
  ASSERT_OK_AND_ASSIGN(const auto expected, small.model.Predict(small.samples, 0.8));
  ASSERT_EQ(response.results_size(), 6000);
  for (int i = 0; i < response.results_size(); ++i) {
    const Prediction& truth = expected[i % expected.size()].value();
    const Estimate& value = truth.estimates[0];
    const v1::Prediction& answer = response.results(i).prediction();
    const v1::Estimate& sent = answer.targets(0).estimate();
    ASSERT_EQ(std::tuple(sent.mean(), sent.stddev(), sent.lower(), sent.upper(),
                         sent.latent_stddev(), answer.novelty().t2(), answer.novelty().q()),
              std::tuple(value.mean, value.stddev, value.lower, value.upper, value.latent_stddev,
                         truth.novelty.t2, truth.novelty.q));
  }
}

TEST(WirePredict, StopsOnceAbandoned) {
  const SmallModel& small = SmallModelOfSeed(1);
  v1::PredictResponse response;
  EXPECT_TRUE(
      absl::IsCancelled(Predict(small.model, Batch(small, 6000), response, [] { return true; })));
  EXPECT_LT(response.results_size(), 6000);
}

TEST(SampleReader, DoesNotLendOneSamplesGridToTheNext) {
  v1::Sample message;
  message.add_curves()->add_grid(1);
  SampleReader reader;
  EXPECT_EQ(reader.Read(message)->curves[0].grid, Grid({1.0}));
  message.mutable_curves(0)->set_grid(0, 2);
  EXPECT_EQ(reader.Read(message)->curves[0].grid, Grid({2.0}));
  message.mutable_curves(0)->clear_grid();
  EXPECT_TRUE(reader.Read(message)->curves[0].grid.empty());
}

TEST(Describe, RevealsNoTrainingSample) {
  const Model& model = SmallModelOfSeed(1).model;
  v1::GetModelResponse response;
  Describe(model, response);
  const std::string bytes = response.SerializeAsString();
  const auto reveals = [&bytes](double number) {
    return bytes.find(reinterpret_cast<const char*>(&number), 0, sizeof number) != bytes.npos;
  };
  EXPECT_TRUE(reveals(model.info().targets[0].held_out_rmse));
  EXPECT_FALSE(reveals(model.info().curves[0].examples.at(0).at(0)));
  EXPECT_FALSE(reveals(model.info().targets[0].held_out.at(0).reference));
}

TEST(ParseRequest, CountsTheFieldsOfNestedMessagesButNotPackedDoubles) {
  v1::PredictRequest request;
  request.add_samples()->add_curves()->mutable_values()->Resize(kMaxFields + 1, 0);
  v1::PredictRequest parsed;
  EXPECT_OK(ParseRequest(request.SerializeAsString(), parsed));

  // A curve's name, set again and again.
  std::string names;
  for (size_t i = 0; i <= kMaxFields; ++i) names.append("\x0a\x00", 2);
  request.Clear();
  v1::Sample& sample = *request.add_samples();
  v1::Sample::GetReflection()->MutableUnknownFields(&sample)->AddLengthDelimited(
      v1::Sample::kCurvesFieldNumber, names);
  EXPECT_TRUE(Refused(ParseRequest(request.SerializeAsString(), parsed), "fields"));
}

}  // namespace
}  // namespace curvegp::wire
