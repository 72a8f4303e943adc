#include "curvegp/core/gp/kernel_expression.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"
#include "curvegp/core/status.h"
#include "fmt/ranges.h"

namespace curvegp {
namespace {

// In the order of KernelKind.
constexpr std::array<std::string_view, 8> kKernelNames = {"se", "matern12", "matern32", "matern52",
                                                          "rq", "periodic", "linear",   "poly"};

class KernelParser {
 public:
  explicit KernelParser(std::string_view text) : rest_(text) {}

  absl::StatusOr<KernelExpression> Sum() {
    KernelExpression sum;
    int factors = 0;
    do {
      sum.emplace_back();
      do {
        if (++factors > kMaxKernelFactors) {
          return InvalidArgument("at most {} kernels can be combined", kMaxKernelFactors);
        }
        CURVEGP_ASSIGN_OR_RETURN(sum.back().emplace_back(), Factor());
      } while (Take('*'));
    } while (Take('+'));
    if (!rest_.empty()) return InvalidArgument("expected + or * before \"{:.20}\"", rest_);
    return sum;
  }

 private:
  absl::StatusOr<KernelFactor> Factor() {
    const std::string name = Word();
    const auto known = std::ranges::find(kKernelNames, name);
    if (known == kKernelNames.end()) {
      return InvalidArgument("\"{:.20}\" is not one of {}", name, fmt::join(kKernelNames, ", "));
    }
    KernelFactor factor{.kind = static_cast<KernelKind>(known - kKernelNames.begin())};
    if (!Take('(')) return factor;
    do {
      CURVEGP_RETURN_IF_ERROR(Setting(factor));
    } while (Take(','));
    if (!Take(')')) return InvalidArgument("expected ) after the settings of {}", name);
    return factor;
  }

  absl::Status Setting(KernelFactor& factor) {
    const std::string name = Word();
    const std::optional<double> value = Take('=') ? Number() : std::nullopt;
    if (!value || !std::isfinite(*value) || *value <= 0) {
      return InvalidArgument("write \"{:.20}=\" and a positive number", name);
    }
    if (name == "degree" && factor.kind == KernelKind::kPolynomial) {
      if (*value != std::round(*value) || *value > kMaxPolynomialDegree) {
        return InvalidArgument("degree is a whole number from 1 to {}", kMaxPolynomialDegree);
      }
      factor.degree = static_cast<int>(*value);
      return absl::OkStatus();
    }
    for (const Hyperparameter& hyperparameter : Hyperparameters(factor.kind)) {
      if (hyperparameter.name != name) continue;
      factor.*hyperparameter.value = value;
      return absl::OkStatus();
    }
    return InvalidArgument("{} has no setting \"{:.20}\"", Name(factor.kind), name);
  }

  void SkipSpaces() {
    while (!rest_.empty() && absl::ascii_isspace(rest_.front())) rest_.remove_prefix(1);
  }

  bool Take(char symbol) {
    SkipSpaces();
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    SkipSpaces();
    return true;
  }

  std::string Word() {
    SkipSpaces();
    std::string word;
    for (; !rest_.empty() && absl::ascii_isalnum(rest_.front()); rest_.remove_prefix(1)) {
      word += absl::ascii_tolower(rest_.front());
    }
    return word;
  }

  std::optional<double> Number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) return std::nullopt;
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  std::string_view rest_;
};

std::string ToString(const KernelFactor& factor) {
  std::vector<std::string> settings;
  for (const Hyperparameter& hyperparameter : Hyperparameters(factor.kind)) {
    if (const std::optional<double>& value = factor.*hyperparameter.value) {
      settings.push_back(fmt::format("{}={}", hyperparameter.name, *value));
    }
  }
  if (factor.kind == KernelKind::kPolynomial) {
    settings.push_back(fmt::format("degree={}", factor.degree));
  }
  if (settings.empty()) return std::string(Name(factor.kind));
  return fmt::format("{}({})", Name(factor.kind), fmt::join(settings, ", "));
}

}  // namespace

std::vector<Hyperparameter> Hyperparameters(KernelKind kind) {
  constexpr Hyperparameter kVariance{"variance", &KernelFactor::variance};
  constexpr Hyperparameter kLengthscale{"lengthscale", &KernelFactor::lengthscale};
  switch (kind) {
    case KernelKind::kRationalQuadratic:
      return {kVariance, kLengthscale, {"alpha", &KernelFactor::alpha}};
    case KernelKind::kPeriodic:
      return {kVariance, kLengthscale, {"period", &KernelFactor::period}};
    case KernelKind::kLinear:
      return {kVariance};
    case KernelKind::kPolynomial:
      return {kVariance, {"offset", &KernelFactor::offset}};
    default:
      return {kVariance, kLengthscale};
  }
}

std::string_view Name(KernelKind kind) { return kKernelNames[static_cast<size_t>(kind)]; }

absl::StatusOr<KernelExpression> ParseKernel(std::string_view text) {
  absl::StatusOr<KernelExpression> expression = KernelParser(text).Sum();
  if (!expression.ok()) return Within(fmt::format("kernel \"{:.80}\"", text), expression.status());
  return expression;
}

std::string ToString(const KernelExpression& expression) {
  std::string text;
  for (const KernelProduct& product : expression) {
    if (!text.empty()) text += " + ";
    for (const KernelFactor& factor : product) {
      if (&factor != &product.front()) text += " * ";
      text += ToString(factor);
    }
  }
  return text;
}

}  // namespace curvegp
