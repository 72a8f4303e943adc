#include "curvegp/wire/predict.h"

#include "curvegp/wire/components.h"
#include "curvegp/wire/describe.h"
#include "curvegp/wire/limits.h"
#include "curvegp/wire/parse.h"
#include "curvegp/wire/predict_demand.h"
#include "curvegp/wire/samples.h"
#include "curvegp/wire/suggest.h"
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

// 200 points, which is more than the model has, from 850 nm up to `last`.
v1::PredictRequest DenseBatch(double last) {
  v1::PredictRequest request;
  for (int sample = 0; sample < 10; ++sample) {
    v1::Curve& curve = *request.add_samples()->add_curves();
    for (int i = 0; i < 200; ++i) {
      curve.add_grid(850 + (last - 850) * i / 199);
      curve.add_values(3);
    }
  }
  return request;
}

TEST(PredictDemand, ChargesForAPartialCurveHoweverManyPointsItHas) {
  const Model& model = SmallModelOfSeed(1).model;
  v1::PredictRequest request = DenseBatch(1050);
  const size_t complete = PredictDemand(model, request).work;
  const size_t partial = PredictDemand(model, DenseBatch(950)).work;
  EXPECT_GT(partial, 10 * complete);
  request.MergeFrom(DenseBatch(950));
  EXPECT_EQ(PredictDemand(model, request).work, complete + partial);
}

TEST(PredictDemand, CoversTheAnswersInMemoryAndOnTheWire) {
  const Model& model = SmallModelOfSeed(1).model;
  v1::PredictRequest flagged;
  for (int i = 0; i < 1000; ++i) flagged.MergeFrom(DenseBatch(1050));
  v1::PredictResponse response;
  ASSERT_OK(Predict(model, flagged, response));
  ASSERT_TRUE(response.results(0).prediction().novelty().outlier());
  EXPECT_GT(PredictDemand(model, flagged).answer_bytes, response.ByteSizeLong());
  EXPECT_GT(PredictDemand(model, flagged).working_bytes, response.SpaceUsedLong());
}

TEST(Studies, StopOnceAbandoned) {
  const SmallModel& small = SmallModelOfSeed(1);
  const auto gone = [] { return true; };
  v1::ExplainResponse explanation;
  EXPECT_TRUE(absl::IsCancelled(Explain(small.model, {}, explanation, gone)));
  v1::SuggestResponse suggestions;
  EXPECT_TRUE(absl::IsCancelled(Suggest(small.model, {}, suggestions, gone)));
  v1::ComponentsRequest curves;
  for (const Sample& sample : small.samples) Write(sample, *curves.add_samples());
  v1::ComponentsResponse components;
  EXPECT_TRUE(absl::IsCancelled(Components(curves, components, gone)));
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
  const std::vector<double> values(kMaxFields + 1);
  request.add_samples()->add_curves()->mutable_values()->Add(values.begin(), values.end());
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
