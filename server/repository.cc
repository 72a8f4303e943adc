#include "curvegp/server/repository.h"

#include <algorithm>
#include <limits>

#include "curvegp/core/status.h"
#include "fmt/ranges.h"
#include "spdlog/spdlog.h"

namespace curvegp::server {
namespace {

// A file that has not changed may have failed for a passing cause, such as a network disk.
constexpr auto kRetryAfter = std::chrono::seconds(30);
constexpr size_t kUnloadable = std::numeric_limits<size_t>::max();

const std::string& VersionOf(const ModelHandle& model) { return model->file.version; }

ModelHandle WithVersion(const std::vector<ModelHandle>& models, const std::string& version) {
  const auto found = std::ranges::find(models, version, VersionOf);
  return found == models.end() ? nullptr : *found;
}

// Touches the model's memory and code before a caller has to. The answer does not matter.
void WarmUp(const Model& model) {
  Sample sample;
  for (const CurveInfo& curve : model.info().curves) {
    if (curve.examples.empty()) return;
    sample.curves.push_back({.name = curve.name, .grid = curve.used, .values = curve.examples[0]});
  }
  for (const std::string& name : model.info().covariates) sample.covariates[name] = 0;
  model.Predict({&sample, 1}).IgnoreError();
}

absl::Status CheckRoom(const ModelFile& file, size_t bytes, size_t room) {
  if (bytes <= room) return absl::OkStatus();
  return Error(absl::StatusCode::kResourceExhausted,
               "{} needs {} bytes, and only {} are left. Raise --max-model-mib or lower "
               "--max-versions.",
               file.path.string(), bytes, room);
}

}  // namespace

Repository::Repository(RepositoryOptions options, Metrics& metrics, Loader load)
    : options_(std::move(options)), metrics_(metrics), load_(std::move(load)) {}

absl::Status Repository::Refresh() {
  CURVEGP_ASSIGN_OR_RETURN(const FolderListing listing, ListModelFolder(options_.folder));
  for (const std::filesystem::path& path : listing.misnamed) {
    if (misnamed_.contains(path)) continue;
    spdlog::warn(
        "ignored {}: name it NAME.cgp, or NAME/VERSION.cgp with a version such as 3, "
        "v1.2 or 2031-05-14",
        path.string());
  }
  misnamed_ = {listing.misnamed.begin(), listing.misnamed.end()};
  std::erase_if(refusals_,
                [](const auto& entry) { return Clock::now() - entry.second.time > kRetryAfter; });
  WithdrawDeleted(listing);
  for (const auto& [name, files] : listing.models) Reconcile(name, files);
  return absl::OkStatus();
}

// A model must be missing twice running: a listing can fall between the halves of a replacement.
void Repository::WithdrawDeleted(const FolderListing& listing) {
  std::set<std::string> missing;
  for (const ModelHandle& model : All()) {
    if (!listing.models.contains(model->file.name)) missing.insert(model->file.name);
  }
  for (const std::string& name : missing) {
    if (missing_.contains(name)) KeepOnly(name, {});
  }
  missing_ = std::move(missing);
}

void Repository::Reconcile(const std::string& name, const std::vector<ModelFile>& files) {
  const std::vector<ModelHandle> before = Versions(name);
  size_t room = RoomFor(name);
  std::vector<ModelHandle> kept;
  for (const ModelFile& file : files) {
    if (kept.size() == options_.max_versions) break;
    ModelHandle model = WithVersion(before, file.version);
    if (!model || model->file.stamp != file.stamp) {
      if (const ModelHandle loaded = TryToLoad(file, room)) {
        Install(loaded);
        model = loaded;
      }
    }
    if (!model || model->bytes > room) continue;
    room -= model->bytes;
    kept.push_back(std::move(model));
  }
  // While every file is bad, what was loaded goes on serving, even if its own file is gone.
  if (!kept.empty()) KeepOnly(name, std::move(kept));
}

size_t Repository::RoomFor(const std::string& name) const {
  size_t room = options_.max_bytes;
  const std::lock_guard lock(mutex_);
  for (const auto& [other, versions] : models_) {
    if (other == name) continue;
    for (const ModelHandle& model : versions) room -= std::min(room, model->bytes);
  }
  return room;
}

ModelHandle Repository::TryToLoad(const ModelFile& file, size_t room) {
  const auto refusal = refusals_.find(file.path);
  if (refusal != refusals_.end() && refusal->second.stamp == file.stamp &&
      refusal->second.bytes > room) {
    return nullptr;
  }
  size_t bytes_needed = 0;
  const absl::StatusOr<ModelHandle> model = Load(file, room, bytes_needed);
  if (!model.ok()) {
    refusals_[file.path] = {file.stamp, bytes_needed, Clock::now()};
    metrics_.ForModel(file.name).failed_loads.Increment();
    spdlog::error("not loaded: {}", Message(model.status()));
    return nullptr;
  }
  (*model)->metrics.loads.Increment();
  spdlog::info("loaded {}, fingerprint {}", file.path.string(), (*model)->fingerprint);
  return *model;
}

absl::StatusOr<ModelHandle> Repository::Load(const ModelFile& file, size_t room,
                                             size_t& bytes_needed) {
  bytes_needed = file.stamp.bytes;
  CURVEGP_RETURN_IF_ERROR(CheckRoom(file, bytes_needed, room));
  bytes_needed = kUnloadable;
  CURVEGP_ASSIGN_OR_RETURN(const StoredModel stored, load_(file.path));
  bytes_needed = std::max(file.stamp.bytes, stored.model.MemoryBytes());
  CURVEGP_RETURN_IF_ERROR(CheckRoom(file, bytes_needed, room));
  WarmUp(stored.model);
  ServedModel served = {file,         stored.fingerprint,           stored.model,
                        bytes_needed, metrics_.ForModel(file.name), nullptr};
  served.drift = std::make_unique<Drift>(stored.model.info(), served.labels());
  return std::make_shared<const ServedModel>(std::move(served));
}

// Reconcile still holds what this replaces, so no model is freed under the lock.
void Repository::Install(const ModelHandle& model) {
  const std::lock_guard lock(mutex_);
  std::vector<ModelHandle>& versions = models_[model->file.name];
  std::erase(versions, WithVersion(versions, VersionOf(model)));
  versions.insert(std::ranges::lower_bound(versions, VersionOf(model), IsHigherVersion, VersionOf),
                  model);
}

void Repository::KeepOnly(const std::string& name, std::vector<ModelHandle> versions) {
  const std::vector<ModelHandle> before = Versions(name);
  for (const ModelHandle& model : before) {
    if (std::ranges::count(versions, model) == 0) {
      spdlog::info("unloaded {}", model->file.path.string());
    }
  }
  const std::lock_guard lock(mutex_);
  if (versions.empty()) {
    models_.erase(name);
  } else {
    models_[name] = std::move(versions);
  }
}

absl::StatusOr<ModelHandle> Repository::Find(const std::string& name,
                                             const std::string& version) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> choices;
  const auto found = models_.find(name);
  if (found == models_.end()) {
    for (const auto& [other, versions] : models_) choices.push_back(other);
    return Error(absl::StatusCode::kNotFound, "there is no model \"{:.200}\". The server has [{}].",
                 name, fmt::join(choices, ", "));
  }
  if (version.empty()) return found->second.front();
  if (ModelHandle model = WithVersion(found->second, version)) return model;
  for (const ModelHandle& model : found->second) {
    const std::string both = VersionOf(model) + "@" + model->fingerprint;
    if (version == model->fingerprint || version == both) return model;
    choices.push_back(VersionOf(model).empty() ? model->fingerprint : both);
  }
  return Error(absl::StatusCode::kNotFound,
               "model \"{}\" has no version \"{:.200}\". Its loaded versions are [{}].", name,
               version, fmt::join(choices, ", "));
}

std::vector<ModelHandle> Repository::Versions(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = models_.find(name);
  return found == models_.end() ? std::vector<ModelHandle>() : found->second;
}

std::vector<ModelHandle> Repository::All() const {
  const std::lock_guard lock(mutex_);
  std::vector<ModelHandle> all;
  for (const auto& [name, versions] : models_) {
    all.insert(all.end(), versions.begin(), versions.end());
  }
  return all;
}

bool Repository::empty() const {
  const std::lock_guard lock(mutex_);
  return models_.empty();
}

}  // namespace curvegp::server
