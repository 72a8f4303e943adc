#include "curvegp/core/formats/reader.h"

#include <algorithm>

#include "fmt/format.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

constexpr int kFiles = 300;

// More files than are read side by side, of which one is too large to be held.
class ManyFiles : public testing::Test {
 protected:
  ManyFiles() {
    for (int i = 0; i < kFiles; ++i) {
      std::string text;
      for (int point = 0; point < (i == 150 ? 40'000 : 3); ++point) {
        text += fmt::format("{},{}\n", 850 + point, i);
      }
      folder_.Write(fmt::format("{}.csv", i), text);
    }
  }

  absl::Status Read(const ReadOptions& options = {}) {
    const auto keep = [&](const Record& record) {
      EXPECT_EQ(record.sample.id, std::to_string(count_));
      EXPECT_EQ(record.sample.curves[0].values[0], count_++);
      return record.status;
    };
    return ReadRecords(std::vector{folder_.path().string()}, keep, options);
  }

  ScratchFolder folder_;
  int count_ = 0;
};

TEST_F(ManyFiles, ComeInOrderWithProgressThatRisesToOne) {
  std::vector<double> shares;
  EXPECT_TRUE(Read({.progress = [&](double share) { shares.push_back(share); }}).ok());
  EXPECT_EQ(count_, kFiles);
  ASSERT_GT(shares.size(), kFiles);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
}

TEST_F(ManyFiles, StopAtTheFirstBadOneAfterAllThatPrecedeIt) {
  folder_.Write("200.csv", "850,1\n851,oops\n852,3\n");
  folder_.Write("210.csv", "");
  EXPECT_TRUE(Refused(Read(), "200.csv, row 2"));
  EXPECT_EQ(count_, 200);
}

}  // namespace
}  // namespace curvegp
