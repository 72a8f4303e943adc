#include "curvegp/core/formats/jcamp_table.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/formats/numbers.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/formats/spacing.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
constexpr std::string_view kSeparators = " \t,;";

enum class Kind { kValue, kDifference, kCount };

// In the compressed forms (SQZ, DIF and DUP), a letter stands for a number's kind, sign and first
// digit.
struct Alphabet {
  std::string_view letters;
  Kind kind;
  bool negative;
  char first_digit;
};
constexpr Alphabet kAlphabets[] = {
    {"@ABCDEFGHI", Kind::kValue, false, '0'},      {"abcdefghi", Kind::kValue, true, '1'},
    {"%JKLMNOPQR", Kind::kDifference, false, '0'}, {"jklmnopqr", Kind::kDifference, true, '1'},
    {"STUVWXYZs", Kind::kCount, false, '1'},
};

struct Token {
  Kind kind = Kind::kValue;
  double number = 0;
};

// Returns false if `line` held nothing but separators.
bool SkipSeparators(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(kSeparators), line.size()));
  return !line.empty();
}

size_t EndOfDigits(std::string_view line, size_t from) {
  while (from < line.size() && ((line[from] >= '0' && line[from] <= '9') || line[from] == '.')) {
    ++from;
  }
  return from;
}

absl::StatusOr<double> NumberOf(std::string_view text) {
  if (text == "?") return kMissing;
  double number = 0;
  if (NumberStyle::ParsePlain(text.substr(text.starts_with('+') ? 1 : 0), '.', number))
    return number;
  return InvalidArgument("{} is not a number; the file is damaged", Quoted(text));
}

absl::StatusOr<Token> TakeToken(std::string_view& line) {
  size_t end = line[0] == '?' ? 1 : EndOfDigits(line, 1);
  const auto alphabet = std::ranges::find_if(
      kAlphabets, [&](const Alphabet& a) { return a.letters.find(line[0]) != kNone; });
  const bool plain = alphabet == std::end(kAlphabets);
  // E is also a compressed digit, so it starts an exponent only before a sign.
  if (plain && IsOneOf(line.substr(end, 2), {"E+", "E-", "e+", "e-"})) {
    end = EndOfDigits(line, end + 2);
  }
  std::string text(line.substr(0, end));
  line.remove_prefix(end);
  if (!plain) text[0] = static_cast<char>(alphabet->first_digit + alphabet->letters.find(text[0]));
  CURVEGP_ASSIGN_OR_RETURN(const double number, NumberOf(text));
  return plain ? Token{Kind::kValue, number}
               : Token{alphabet->kind, alphabet->negative ? -number : number};
}

}  // namespace

absl::StatusOr<JcampTable> JcampTable::Start(std::string_view form,
                                             const JcampParameters& parameters) {
  const std::string word = Keyword(form);
  const bool pairs = word == "(xyxy)" || word == "(xy)";
  if (!pairs && word != "(x++(yy))") {
    return InvalidArgument("the layout {} is not read. Export the spectrum as (X++(Y..Y)) or CSV.",
                           Quoted(form));
  }
  if (!pairs && !(parameters.first_x && parameters.last_x && parameters.points)) {
    return InvalidArgument("##FIRSTX, ##LASTX and ##NPOINTS must come before the table");
  }
  if (const double points = parameters.points.value_or(1);
      points < 1 || points > kMaxPoints || points != std::floor(points)) {
    return InvalidArgument("##NPOINTS is {}, not a count within the limit of {}", points,
                           kMaxPoints);
  }
  return JcampTable(parameters, pairs);
}

absl::Status JcampTable::Add(std::string_view line) {
  return pairs_ ? AddPairs(line) : AddOrdinates(line);
}

absl::Status JcampTable::AddPairs(std::string_view line) {
  while (SkipSeparators(line)) {
    const std::string_view text = line.substr(0, line.find_first_of(kSeparators));
    line.remove_prefix(text.size());
    CURVEGP_ASSIGN_OR_RETURN(const double number, NumberOf(text));
    if (abscissae_.size() == ordinates_.size()) {
      abscissae_.push_back(number);
    } else {
      CURVEGP_RETURN_IF_ERROR(Append(number));
    }
  }
  return absl::OkStatus();
}

absl::Status JcampTable::AddOrdinates(std::string_view line) {
  if (!SkipSeparators(line)) return absl::OkStatus();
  CURVEGP_ASSIGN_OR_RETURN(const Token abscissa, TakeToken(line));
  CURVEGP_RETURN_IF_ERROR(CheckAbscissa(abscissa.number));
  // The last value or difference on this line: what a count repeats.
  std::optional<Token> previous;
  while (SkipSeparators(line)) {
    CURVEGP_ASSIGN_OR_RETURN(const Token token, TakeToken(line));
    if (!previous && token.kind != Kind::kValue) {
      return InvalidArgument("the line does not begin with a whole ordinate; the file is damaged");
    }
    double times = token.kind == Kind::kCount ? token.number - 1 : 1;
    if (!previous && check_due_) {
      CURVEGP_RETURN_IF_ERROR(CheckOrdinate(token.number));
      times = 0;
    }
    if (token.kind != Kind::kCount) previous = token;
    const bool difference = previous->kind == Kind::kDifference;
    for (; times > 0; --times) {
      CURVEGP_RETURN_IF_ERROR(Append(previous->number + (difference ? ordinates_.back() : 0)));
    }
    check_due_ = difference;
  }
  return absl::OkStatus();
}

absl::Status JcampTable::CheckAbscissa(double abscissa) {
  if (ordinates_.size() == *parameters_.points) return absl::OkStatus();
  const double factor = parameters_.x_factor.value_or(1);
  const double expected = Position(ordinates_.size() - (check_due_ ? 1 : 0));
  // Writers round the abscissa, give that of the next point, or add up a rounded step. A lost or
  // misplaced line shows as a jump.
  const double earlier_drift = std::exchange(drift_, abscissa * factor - expected);
  const double rounding = abscissa == std::floor(abscissa) ? std::abs(factor) : 0;
  const double slack =
      2 * std::abs(Position(1) - Position(0)) + rounding + 1e-4 * std::abs(expected);
  if (std::abs(drift_ - earlier_drift) <= slack) return absl::OkStatus();
  return InvalidArgument("the line starts at {:g} where {:g} is due; the file is damaged",
                         abscissa * factor, expected);
}

absl::Status JcampTable::CheckOrdinate(double ordinate) const {
  // Some old writers close the table with 0 for its check.
  if (ordinate == 0 && ordinates_.size() == *parameters_.points) return absl::OkStatus();
  if (std::abs(ordinate - ordinates_.back()) <= 1e-6 + 1e-12 * std::abs(ordinate)) {
    return absl::OkStatus();
  }
  return InvalidArgument(
      "the check value is {} where the line before gives {}; the file is damaged", ordinate,
      ordinates_.back());
}

absl::Status JcampTable::Append(double ordinate) {
  if (ordinates_.size() >= parameters_.points.value_or(kMaxPoints)) {
    return InvalidArgument(
        "the table has more than the {} points that ##NPOINTS or the limit allows",
        ordinates_.size());
  }
  ordinates_.push_back(ordinate);
  return absl::OkStatus();
}

double JcampTable::Position(size_t index) const {
  const double steps = std::max(*parameters_.points - 1, 1.0);
  if (index == steps) return *parameters_.last_x;
  return *parameters_.first_x + index * (*parameters_.last_x - *parameters_.first_x) / steps;
}

absl::StatusOr<Curve> JcampTable::Finish() && {
  const size_t count = ordinates_.size();
  const double expected = parameters_.points.value_or(std::max<size_t>(abscissae_.size(), 1));
  if (count != expected || abscissae_.size() > count) {
    return InvalidArgument(
        "the table has {} whole points where {} are due; it is damaged or cut short", count,
        expected);
  }
  std::vector<double> positions(count);
  for (size_t i = 0; i < count; ++i) {
    positions[i] = pairs_ ? abscissae_[i] * parameters_.x_factor.value_or(1) : Position(i);
    ordinates_[i] *= parameters_.y_factor.value_or(1);
    if (!std::isfinite(positions[i]) || std::isinf(ordinates_[i])) {
      return InvalidArgument("point {} is out of range", i + 1);
    }
  }
  AverageRepeats(positions, ordinates_);
  if (const std::optional<size_t> repeat = FindRepeat(positions)) {
    return InvalidArgument("the position {} is there twice", positions[*repeat]);
  }
  return CurveSchema{.grid = Grid(std::move(positions))}.WithValues(std::move(ordinates_));
}

}  // namespace curvegp
