// JCAMP-DX: records "##LABEL=value", in blocks that run from ##TITLE to ##END.
#include <utility>

#include "curvegp/core/curves/units.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/formats.h"
#include "curvegp/core/formats/jcamp_table.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kDeepestBlock = 8;

// What the standard calls a labelled data record: "##LABEL=value".
struct LabelledDataRecord {
  // Lower case, without spaces and punctuation.
  std::string label;
  std::string_view value;
};

std::optional<LabelledDataRecord> ParseRecord(std::string_view line) {
  const size_t equals = line.find('=');
  if (!line.starts_with("##") || equals == kNone) return std::nullopt;
  std::string label = Keyword(line.substr(2, equals - 2));
  std::erase(label, '/');
  return LabelledDataRecord{std::move(label), Trim(line.substr(equals + 1))};
}

std::string Unit(std::string_view text) {
  if (Keyword(text).starts_with("arbitrary")) return "";
  return std::string(KnownUnit(text).value_or(text));
}

struct Block {
  Record record = {};
  Units units = {};
  JcampParameters parameters = {};
  std::optional<JcampTable> table = {};
  // For a block that links others: how many it states, and how many have ended.
  std::optional<double> declared_children = {};
  size_t children = 0;
  // Whether the block holds a peak table or n-tuples, which are skipped.
  bool other_layout = false;

  absl::Status CheckWithoutTable() const {
    if (declared_children > children) {
      return InvalidArgument("##BLOCKS is {} but there are {}; the file is damaged",
                             *declared_children, children);
    }
    if (children > 0 || other_layout || !parameters.first_x) return absl::OkStatus();
    return InvalidArgument("the block has no table; the file is damaged");
  }

  std::optional<double>* NumberForLabel(std::string_view label) {
    if (label == "firstx") return &parameters.first_x;
    if (label == "lastx") return &parameters.last_x;
    if (label == "npoints") return &parameters.points;
    if (label == "xfactor") return &parameters.x_factor;
    if (label == "yfactor") return &parameters.y_factor;
    return label == "blocks" ? &declared_children : nullptr;
  }
};

// Takes a file's lines in turn, and gathers its spectra.
class Parser {
 public:
  explicit Parser(const LineReader& lines) : lines_(lines) {}

  absl::Status Add(std::string_view line) {
    line = Trim(line.substr(0, line.find("$$")));
    if (const std::optional<LabelledDataRecord> record = ParseRecord(line)) return Begin(*record);
    if (blocks_.empty() || line.empty()) return absl::OkStatus();
    if (InTable()) return blocks_.back().table->Add(line);
    if (label_ == "concentrations") AddConcentration(line);
    return absl::OkStatus();
  }

  // An error if the file stops before its blocks do.
  absl::Status Finish() const {
    const bool all_linked =
        blocks_.size() == 1 && blocks_[0].declared_children == blocks_[0].children;
    if (!blocks_.empty() && !all_linked)
      return InvalidArgument("it is cut short: ##END is missing");
    if (values_read_ > 0) return absl::OkStatus();
    return InvalidArgument(
        "it has no ##XYDATA or ##XYPOINTS. Peak tables and ##NTUPLES are not read: export the "
        "whole spectrum as XYDATA or CSV.");
  }

  // The spectrum whose block has just ended.
  std::optional<Record> TakeRecord() { return std::exchange(finished_, std::nullopt); }

 private:
  bool InTable() const { return label_ == "xydata" || label_ == "xypoints"; }

  absl::Status Begin(const LabelledDataRecord& record) {
    // "##=" is a comment.
    if (record.label.empty()) return absl::OkStatus();
    label_ = record.label;
    if (label_ == "title") return Open(record.value);
    if (blocks_.empty()) {
      return InTable() ? InvalidArgument("the table has no ##TITLE before it") : absl::OkStatus();
    }
    if (label_ == "end") return Close();
    Block& block = blocks_.back();
    block.other_layout |= IsOneOf(label_, {"peaktable", "peakassignments", "ntuples"});
    if (label_ == "xunits") block.units.axis = Unit(record.value);
    if (label_ == "yunits") block.units.values = Unit(record.value);
    if (std::optional<double>* number = block.NumberForLabel(label_);
        number && !record.value.empty()) {
      *number = ParseDecimal(record.value);
      if (!*number) return InvalidArgument("{} is not a number", Quoted(record.value));
    }
    if (!InTable()) return absl::OkStatus();
    if (block.table) return InvalidArgument("the block has a second table");
    CURVEGP_ASSIGN_OR_RETURN(block.table, JcampTable::Start(record.value, block.parameters));
    return absl::OkStatus();
  }

  absl::Status Open(std::string_view title) {
    if (!blocks_.empty() && blocks_.back().table) {
      return InvalidArgument("a block begins before the last one's ##END");
    }
    if (blocks_.size() == kDeepestBlock) {
      return InvalidArgument("blocks nest deeper than the limit of {}", kDeepestBlock);
    }
    blocks_.push_back({.record = {.origin = lines_.Place(), .aliases = {UserText(title)}}});
    return absl::OkStatus();
  }

  absl::Status Close() {
    Block block = std::move(blocks_.back());
    blocks_.pop_back();
    if (!blocks_.empty()) ++blocks_.back().children;
    if (!block.table) return block.CheckWithoutTable();
    CURVEGP_ASSIGN_OR_RETURN(Curve curve, std::move(*block.table).Finish());
    curve.units = std::move(block.units);
    values_read_ += 1 + curve.values.size();
    block.record.sample.curves.push_back(std::move(curve));
    finished_ = std::move(block.record);
    // The total is limited because, in compressed form, a few bytes can expand to a million points.
    return CheckHeldValues(values_read_);
  }

  // "(<fat>, 22.5, %)": a reference value.
  void AddConcentration(std::string_view line) {
    std::string text(line);
    std::erase_if(text, [](char c) { return c == '<' || c == '>'; });
    if (!text.starts_with('(') || !text.ends_with(')')) return;
    std::vector<std::string_view> cells;
    SplitCells(std::string_view{text}.substr(1, text.size() - 2), ',', cells);
    if (cells.size() < 2 || cells.size() > 3 || cells[0].empty()) return;
    blocks_.back().record.fields.push_back(MakeField(UserText(cells[0]), cells[1], {}));
  }

  const LineReader& lines_;
  // The open blocks, outermost first.
  std::vector<Block> blocks_;
  // The label of the record that the next line would continue.
  std::string label_;
  std::optional<Record> finished_;
  size_t values_read_ = 0;
};

}  // namespace

bool OpensJcamp(std::string_view line) {
  const std::optional<LabelledDataRecord> record = ParseRecord(Trim(line));
  return record && (record->label == "title" || record->label == "jcampdx");
}

absl::Status ReadJcamp(LineReader& lines, const RecordSink& sink) {
  Parser parser(lines);
  for (std::string_view line;;) {
    CURVEGP_ASSIGN_OR_RETURN(const bool more, lines.Next(line));
    if (!more) return Within(lines.name(), parser.Finish());
    if (const absl::Status status = parser.Add(line); !status.ok()) {
      return Within(lines.Place(), status);
    }
    if (std::optional<Record> record = parser.TakeRecord()) {
      CURVEGP_RETURN_IF_ERROR(sink(*std::move(record)));
    }
  }
}

}  // namespace curvegp
