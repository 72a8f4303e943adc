#include "curvegp/core/store/model_file.h"

#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "curvegp/core/models/families/family.h"
#include "curvegp/store/v1/model.pb.h"
#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;

Model Small(uint64_t seed) {
  TrainOptions options = Quick("scores");
  options.ranges.keep = {{900, 910}};
  return MustTrain(Meat(6, seed), options);
}

TEST(ModelFile, RefusesEveryTruncationAndEveryFlippedBit) {
  std::string file = *EncodeModel(Small(1));
  for (size_t size = 0; size < file.size(); ++size) {
    ASSERT_EQ(DecodeModel(std::string_view(file).substr(0, size)).status().code(),
              StatusCode::kDataLoss);
  }
  for (char& byte : file) {
    for (int bit = 0; bit < 8; ++bit) {
      byte = static_cast<char>(byte ^ (1 << bit));
      ASSERT_EQ(DecodeModel(file).status().code(), StatusCode::kDataLoss);
      byte = static_cast<char>(byte ^ (1 << bit));
    }
  }
  EXPECT_OK(DecodeModel(file));
}

TEST(ModelFile, ChecksDimensionsThatPassTheChecksum) {
  constexpr size_t kHeader = 20;
  store::v1::Model intact;
  ASSERT_TRUE(intact.ParseFromString(EncodeModel(Small(1))->substr(kHeader)));
  const auto refused = [&](const auto& spoil, std::string_view field) {
    store::v1::Model model = intact;
    spoil(*model.mutable_targets(0)->mutable_members(0));
    return Fails(DecodeModelMessage(model.SerializeAsString()), StatusCode::kDataLoss, field);
  };
  using Stored = store::v1::Member;
  EXPECT_TRUE(refused([](Stored& m) { m.mutable_posterior()->add_weights(1); }, "whitener"));
  EXPECT_TRUE(refused([](Stored& m) { m.mutable_posterior()->set_weights(0, NAN); }, "weights"));
  EXPECT_TRUE(
      refused([](Stored& m) { m.mutable_terms(0)->mutable_kernel()->set_joint("se"); }, "kernel"));
  EXPECT_TRUE(refused([](Stored& m) { m.mutable_terms(0)->mutable_training()->set_rows(1 << 30); },
                      "features"));
  EXPECT_TRUE(refused(
      [](Stored& m) {
        m.mutable_terms(0)->mutable_projection()->mutable_blocks(0)->set_first_input(1);
      },
      "block"));
}

TEST(ModelFile, NamesAFileThatIsMissingOrForeign) {
  const ScratchFolder folder;
  EXPECT_TRUE(Fails(LoadModel(folder.path() / "a.cgp"), StatusCode::kNotFound, "a.cgp"));
  EXPECT_TRUE(Refused(LoadModel(folder.path()), "is not a file"));
  EXPECT_TRUE(Fails(LoadModel(folder.Write("b.csv", "id,fat\n")), StatusCode::kDataLoss,
                    "b.csv: this is not a curvegp model"));
}

TEST(ModelFile, AFailedWriteLeavesTheOldModelAndNothingElse) {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "fat.cgp";
  ASSERT_OK(SaveModel(Small(1), path));
  const std::string before = LoadModel(path)->fingerprint;
  const Model next = Small(2);

  // A limit on file size fails a write just as a full disk does.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const absl::Status saved = SaveModel(next, path);
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_THAT(std::string(saved.message()), testing::HasSubstr("cannot write"));
  EXPECT_EQ(LoadModel(path)->fingerprint, before);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(ModelFile, ReplacingKeepsPermissions) {
  const ScratchFolder folder;
  const fs::path path = folder.Write("fat.cgp", "old");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, owner_only);
  ASSERT_OK(SaveModel(Small(1), path));
  EXPECT_EQ(fs::status(path).permissions(), owner_only);
}

// tests/fixtures/README.md says how these were made.
TEST(ModelFile, AStoredFileOfEveryFamilyAnswersAsItDidWhenSaved) {
  std::ifstream answers("tests/fixtures/format1/answers.txt");
  const Sample sample{"", {CurveOn(EvenGrid(31, 900, 960), [](double nm) {
                        return 3 + 0.2 * std::sin((nm - 930) / 25);
                      })}};
  size_t count = 0;
  std::string family;
  for (double mean = 0, stddev = 0; answers >> family >> mean >> stddev; ++count) {
    ASSERT_OK_AND_ASSIGN(const StoredModel stored,
                         LoadModel("tests/fixtures/format1/" + family + ".cgp"));
    EXPECT_EQ(stored.model.info().targets[0].candidates[0].family, family);
    const Estimate estimate = MustPredict(stored.model, {&sample, 1})[0].estimates[0];
    EXPECT_NEAR(estimate.mean, mean, 1e-6 * stddev) << family;
    EXPECT_NEAR(estimate.stddev, stddev, 1e-6 * stddev) << family;
    EXPECT_OK(stored.model.Explain());
  }
  EXPECT_EQ(count, Families().size());
}

}  // namespace
}  // namespace curvegp
