#include "curvegp/server/tokens.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "curvegp/core/status.h"
#include "openssl/crypto.h"
#include "spdlog/spdlog.h"

namespace curvegp::server {
namespace {

absl::StatusOr<std::vector<std::string>> ReadTokens(const WatchedFile& file) {
  CURVEGP_RETURN_IF_ERROR(file.contents().status());
  std::vector<std::string> tokens;
  int number = 0;
  for (absl::string_view line :
       absl::StrSplit(absl::StripPrefix(*file.contents(), "\xEF\xBB\xBF"), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (!std::ranges::all_of(line, absl::ascii_isgraph)) {
      return InvalidArgument("{}, line {}: a token must be ASCII without spaces", file.path(),
                             number);
    }
    tokens.emplace_back(line);
  }
  if (tokens.empty()) return InvalidArgument("{} holds no token. Write one a line.", file.path());
  return tokens;
}

}  // namespace

absl::Status Tokens::Refresh() {
  if (!required() || !file_.Reread()) return absl::OkStatus();
  const absl::StatusOr<std::vector<std::string>> tokens = ReadTokens(file_);
  if (tokens.ok()) spdlog::info("read {} tokens from {}", tokens->size(), file_.path());
  const std::lock_guard lock(mutex_);
  tokens_ = tokens.value_or(std::vector<std::string>());
  return tokens.status();
}

absl::Status Tokens::Check(std::string_view authorization) const {
  if (!required()) return absl::OkStatus();
  constexpr absl::string_view kScheme = "Bearer ";
  const absl::string_view header(authorization.data(), authorization.size());
  if (!absl::StartsWithIgnoreCase(header, kScheme)) {
    return absl::UnauthenticatedError(
        "this server needs the header \"authorization: Bearer TOKEN\"");
  }
  const absl::string_view offered = absl::StripAsciiWhitespace(header.substr(kScheme.size()));
  const auto matches = [offered](const std::string& token) {
    // In constant time, so that a guess learns nothing from how long its refusal took.
    return token.size() == offered.size() &&
           CRYPTO_memcmp(token.data(), offered.data(), token.size()) == 0;
  };
  const std::lock_guard lock(mutex_);
  if (std::ranges::any_of(tokens_, matches)) return absl::OkStatus();
  return absl::UnauthenticatedError("the bearer token is not one that this server knows");
}

}  // namespace curvegp::server
