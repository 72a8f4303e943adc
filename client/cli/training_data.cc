#include "curvegp/client/cli/training_data.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "curvegp/client/cli/printable.h"
#include "curvegp/core/formats/class_labels.h"
#include "curvegp/core/formats/references.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

auto FindNamed(std::vector<Curve>& curves, const std::string& name) {
  return std::ranges::find_if(
      curves, [&](const Curve& curve) { return absl::EqualsIgnoreCase(curve.name, name); });
}

// A sample that lacks it gets an empty one.
Curve TakeCurve(Sample& sample, const std::string& name) {
  const auto found = FindNamed(sample.curves, name);
  if (found == sample.curves.end()) return {};
  Curve curve = std::move(*found);
  sample.curves.erase(found);
  return curve;
}

// Whether a column of this name says which specimen a scan is of: "cell", "Sample ID",
// "subject_no".
bool NamesSpecimens(const std::string& column) {
  const std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(column), absl::ByAnyChar(" _-.#"), absl::SkipEmpty());
  const std::string joined = absl::StrJoin(words, "");
  for (const char* noun : {"cell", "battery", "sample", "specimen", "subject", "patient"}) {
    for (const char* suffix : {"", "id", "no", "number", "name"}) {
      if (joined == absl::StrCat(noun, suffix)) return true;
    }
  }
  return false;
}

class DataReader {
 public:
  DataReader(const DataFlags& flags, const std::vector<std::string>& covariates)
      : flags_(flags), covariates_(covariates), labels_(flags.targets.size()) {}

  absl::StatusOr<Dataset> Read(const std::vector<std::string>& paths, const std::string& group) {
    Dataset data;
    for (const std::string& name : flags_.targets) data.targets.push_back({name});
    for (const std::string& name : flags_.target_curves) data.targets.push_back({name});
    CURVEGP_ASSIGN_OR_RETURN(const std::vector<std::string> notes,
                             ReadJoined(paths, flags_.references, [&](Record record) {
                               return Add(std::move(record), group, data);
                             }));
    PrintNotes(notes);
    for (const Target& target : std::span(data.targets).subspan(flags_.targets.size())) {
      if (std::ranges::any_of(target.curves, [](const Curve& c) { return !c.values.empty(); }))
        continue;
      return InvalidArgument("{}: there is no curve \"{}\". Name its columns such as {}@1.",
                             paths.front(), target.name, target.name);
    }
    return data;
  }

  // Without --group, scans of one cell would pass for evidence about new cells, and the intervals
  // would be far too narrow. So a column that plainly names the specimens is used unasked.
  void GroupBySpecimen(Dataset& data) {
    // With two specimens, a fold of `evaluate` would have none left to hold out.
    constexpr size_t kFewestSpecimens = 3;
    for (auto& [column, labels] : specimens_) {
      labels.resize(data.samples.size());
      std::set<std::string> distinct(labels.begin(), labels.end());
      distinct.erase("");
      const size_t labelled = labels.size() - std::ranges::count(labels, "");
      if (distinct.size() < kFewestSpecimens || distinct.size() == labelled) continue;
      PrintNotes(
          {fmt::format("rows with the same \"{}\" are taken for scans of one specimen. --group "
                       "names another column.",
                       column)});
      data.groups = std::move(labels);
      return;
    }
  }

  // Once all files are read, so that a class is spelled the same in each.
  absl::Status Label(TrainingData& data) const {
    for (size_t t = 0; t < labels_.size(); ++t) {
      if (labels_[t].empty()) continue;
      CURVEGP_ASSIGN_OR_RETURN(const ClassLabels labels, ReadClassLabels(labels_[t]));
      PrintNotes(labels.notes);
      const auto middle = labels.values.begin() + std::ssize(data.training.samples);
      data.training.targets[t] = {
          flags_.targets[t], {labels.values.begin(), middle}, labels.classes};
      if (data.test.targets.empty()) continue;
      data.test.targets[t] = {flags_.targets[t], {middle, labels.values.end()}, labels.classes};
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Add(Record record, const std::string& group, Dataset& data) {
    CURVEGP_RETURN_IF_ERROR(record.status);
    bool used = false;
    for (size_t t = 0; t < data.targets.size(); ++t) {
      CURVEGP_ASSIGN_OR_RETURN(const bool known, AddTarget(record, t, data.targets[t]));
      used = used || known;
    }
    for (const std::string& name : covariates_) {
      CURVEGP_ASSIGN_OR_RETURN(const std::optional<double> value, record.Number(name));
      if (value) record.sample.covariates[name] = *value;
      if (used && !value)
        return InvalidArgument("{}: covariate \"{}\" is empty", record.origin, name);
    }
    if (!group.empty()) {
      CURVEGP_ASSIGN_OR_RETURN(data.groups.emplace_back(), record.Text(group));
    }
    if (flags_.group.empty()) KeepSpecimens(record, data.samples.size());
    data.samples.push_back(std::move(record.sample));
    return absl::OkStatus();
  }

  void KeepSpecimens(const Record& record, size_t row) {
    for (const Field& field : record.fields) {
      const auto [known, fresh] = names_specimens_.try_emplace(field.column);
      if (fresh) known->second = NamesSpecimens(field.column) && !IsInputOrTarget(field.column);
      if (!known->second) continue;
      std::vector<std::string>& labels = specimens_[absl::AsciiStrToLower(field.column)];
      labels.resize(row);
      labels.push_back(field.text);
    }
  }

  bool IsInputOrTarget(const std::string& column) const {
    const auto same = [&](const std::string& name) { return absl::EqualsIgnoreCase(name, column); };
    return std::ranges::any_of(flags_.targets, same) || std::ranges::any_of(covariates_, same);
  }

  // Whether the record has a value of it.
  absl::StatusOr<bool> AddTarget(Record& record, size_t t, Target& target) {
    if (t >= flags_.targets.size()) {
      return !target.curves.emplace_back(TakeCurve(record.sample, target.name)).values.empty();
    }
    const absl::StatusOr<const Field*> cell = record.Cell(target.name);
    if (!cell.ok()) {
      if (FindNamed(record.sample.curves, target.name) == record.sample.curves.end())
        return cell.status();
      return InvalidArgument("\"{}\" is a curve. Predict it with --target-curve.", target.name);
    }
    if (flags_.classify) return !labels_[t].emplace_back(**cell).text.empty();
    const absl::StatusOr<std::optional<double>> value = record.Number(target.name);
    if (value.ok()) return target.values.emplace_back(*value).has_value();
    const bool first = std::ranges::none_of(target.values, &std::optional<double>::has_value);
    return Error(value.status().code(), "{}{}", Message(value.status()),
                 first ? " If the column holds classes, add --classify." : "");
  }

  const DataFlags& flags_;
  const std::vector<std::string>& covariates_;
  // For each target, its cell in every record so far.
  std::vector<std::vector<Field>> labels_;
  // For each column that may name specimens, likewise.
  std::map<std::string, std::vector<std::string>> specimens_;
  // By column, so that a name is examined once and not in every row.
  std::map<std::string, bool> names_specimens_;
};

}  // namespace

absl::StatusOr<TrainingData> ReadTrainingData(const DataFlags& flags,
                                              const std::vector<std::string>& covariates,
                                              const std::vector<std::string>& test_paths) {
  DataReader reader(flags, covariates);
  TrainingData data;
  CURVEGP_ASSIGN_OR_RETURN(data.training, reader.Read(flags.paths, flags.group));
  if (flags.group.empty()) reader.GroupBySpecimen(data.training);
  if (!test_paths.empty()) {
    CURVEGP_ASSIGN_OR_RETURN(data.test, reader.Read(test_paths, ""));
  }
  CURVEGP_RETURN_IF_ERROR(reader.Label(data));
  return data;
}

void PrintNotes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print(stderr, "note: {}\n", Printable(note));
}

}  // namespace curvegp::cli
