#include "curvegp/wire/inference/inputs.h"
#include "curvegp/wire/inference/json_reader.h"
#include "curvegp/wire/inference/tensors.h"
#include "fmt/ranges.h"
#include "tests/testing.h"

namespace curvegp::wire {
namespace {

using testing::ElementsAre;

const ModelInfo kOneCurve = {.curves = {{}}};
const ModelInfo kImpedance = {.curves = {{.name = "re"}, {.name = "im"}}, .covariates = {"t"}};

absl::StatusOr<v1::PredictRequest> Read(const ModelInfo& info, const std::string& json,
                                        const std::string& binary = "") {
  inference::ModelInferRequest request;
  CURVEGP_RETURN_IF_ERROR(
      ReadInferBody(json + binary, binary.empty() ? "" : std::to_string(json.size()), request));
  v1::PredictRequest batch;
  CURVEGP_RETURN_IF_ERROR(FromTensors(info, request, batch));
  return batch;
}

std::string Tensor(std::string_view name, std::string_view shape, std::string_view data) {
  return fmt::format(R"({{"name":"{}","datatype":"FP32","shape":{},"data":{}}})", name, shape,
                     data);
}

std::string Body(const std::vector<std::string>& inputs) {
  return fmt::format(R"({{"id":null,"inputs":[{}]}})", fmt::join(inputs, ","));
}

TEST(InferBody, TakesFlatAndNestedDataAndIntegers) {
  for (const char* data : {"[1, 2.5, 3, 0.1]", "[[1, 2.5], [3, 0.1]]"}) {
    ASSERT_OK_AND_ASSIGN(const auto batch, Read(kOneCurve, Body({Tensor("x", "[2,2]", data)})));
    ASSERT_EQ(batch.samples_size(), 2);
    EXPECT_THAT(batch.samples(1).curves(0).values(), ElementsAre(3, 0.1));
  }
}

TEST(InferBody, MixesBinaryAndJsonTensorsInAnyOrder) {
  std::string binary;
  for (const int16_t value : {-3, 4}) AppendRaw(value, binary);
  const std::string body =
      Body({Tensor("t", "[1]", "[25]"),
            R"({"name":"im","datatype":"INT16","shape":[1,2],"parameters":{"binary_data_size":4}})",
            Tensor("re", "[2]", "[1,2]"), Tensor("re_grid", "[2]", "[10,100]")});
  ASSERT_OK_AND_ASSIGN(const auto batch, Read(kImpedance, body, binary));
  const v1::Sample& sample = batch.samples(0);
  EXPECT_THAT(sample.curves(0).grid(), ElementsAre(10, 100));
  EXPECT_THAT(sample.curves(1).values(), ElementsAre(-3, 4));
  EXPECT_EQ(sample.covariates().at("t"), 25);
  EXPECT_TRUE(Refused(Read(kImpedance, body, binary + "x"), "belong to no input"));
  EXPECT_TRUE(Refused(Read(kImpedance, body, "x"), "binary_data_size"));
}

TEST(InferBody, RefusesDataThatDisagreeWithTheirShape) {
  const auto read = [](std::string_view shape, std::string_view data) {
    return Read(kOneCurve, Body({Tensor("x", shape, data)}));
  };
  EXPECT_TRUE(Refused(read("[2,2]", "[[1,2,3],[4]]"), "each row"));
  EXPECT_TRUE(Refused(read("[2,2]", "[1,2,3]"), "the shape needs 4 elements, but there are 3"));
  EXPECT_TRUE(Refused(read("[2]", "[1,null]"), "only numbers"));
  EXPECT_TRUE(Refused(read("[-1,2]", "[1,2]"), "negative"));
  EXPECT_TRUE(Refused(read("[1,1,1]", "[1]"), "dimensions"));
  EXPECT_TRUE(Refused(read("[4294967296,4294967296]", "[]"), "more than"));
  EXPECT_TRUE(Refused(read("[200000,0]", "[]"), "limit"));
  EXPECT_TRUE(Refused(read("[1]", std::string(100, '[') + std::string(100, ']')), "nested"));
}

TEST(InferBody, NamesAnInputThatIsMissingUnknownRepeatedOrShort) {
  const std::string re = Tensor("re", "[2,1]", "[1,2]");
  const std::string im = Tensor("im", "[2,1]", "[1,2]");
  const std::string t = Tensor("t", "[2]", "[1,2]");
  EXPECT_OK(Read(kImpedance, Body({re, im, t})));
  EXPECT_OK(Read(kImpedance, Body({re, t})));
  EXPECT_TRUE(Refused(Read(kImpedance, Body({t})), "\"re\" is missing"));
  EXPECT_TRUE(Refused(Read(kImpedance, Body({Tensor("z", "[1]", "[1]")})), "takes: re, im, t"));
  EXPECT_TRUE(Refused(Read(kImpedance, Body({re, re})), "twice"));
  EXPECT_TRUE(Refused(Read(kImpedance, Body({re, im, Tensor("t", "[1]", "[1]")})), "2 samples"));
  EXPECT_TRUE(Refused(Read(kImpedance, Body({re, Tensor("im", "[1]", "[1]"), t})), "1 samples"));
}

}  // namespace
}  // namespace curvegp::wire
