// What tests in every folder use: status assertions, scratch folders and the optional real data.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "curvegp/core/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvegp {

inline const absl::Status& StatusOf(const absl::Status& status) { return status; }
template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// EXPECT_TRUE(Fails(result, absl::StatusCode::kNotFound, "part of the message")).
testing::AssertionResult Fails(const absl::Status& status, absl::StatusCode code,
                               std::string_view part);
template <typename T>
testing::AssertionResult Fails(const absl::StatusOr<T>& result, absl::StatusCode code,
                               std::string_view part) {
  return Fails(result.status(), code, part);
}

// The same, for InvalidArgument.
template <typename Result>
testing::AssertionResult Refused(const Result& result, std::string_view part) {
  return Fails(result, absl::StatusCode::kInvalidArgument, part);
}

// A new, empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  // Returns the file's path.
  std::string Write(const std::filesystem::path& name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

// Real data and reference values, which are kept beside the repository.
inline const std::filesystem::path kSharedFolder = "../shared";

}  // namespace curvegp

#define ASSERT_OK(...) ASSERT_EQ(::curvegp::StatusOf(__VA_ARGS__), absl::OkStatus())
#define EXPECT_OK(...) EXPECT_EQ(::curvegp::StatusOf(__VA_ARGS__), absl::OkStatus())

#define ASSERT_OK_AND_ASSIGN(destination, ...)           \
  auto CURVEGP_JOIN(outcome_, __LINE__) = (__VA_ARGS__); \
  ASSERT_OK(CURVEGP_JOIN(outcome_, __LINE__));           \
  destination = *std::move(CURVEGP_JOIN(outcome_, __LINE__))

#define SKIP_WITHOUT_SHARED()                             \
  if (!std::filesystem::exists(::curvegp::kSharedFolder)) \
  GTEST_SKIP() << "needs the real data in " << ::curvegp::kSharedFolder
