#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/store/model_file.h"
#include "curvegp/server/drift.h"
#include "curvegp/server/metrics.h"
#include "curvegp/server/model_folder.h"
#include "curvegp/server/options.h"

namespace curvegp::server {

struct ServedModel {
  ModelFile file;
  std::string fingerprint;
  Model model;
  size_t bytes;
  ModelMetrics metrics;
  std::unique_ptr<Drift> drift;

  // What tells its series from those of other versions.
  prometheus::Labels labels() const {
    return {{"model", file.name}, {"version", file.version}, {"fingerprint", fingerprint}};
  }
};

// A call holds one of these, so its version lives until the call ends.
using ModelHandle = std::shared_ptr<const ServedModel>;

// The models of a folder, kept in step with it. A version serves until its successor is loaded and
// warm, and a file that does not load replaces nothing.
//
// One thread at a time may call Refresh. Any may call the rest, and none waits for a load.
class Repository {
 public:
  using Loader = std::function<absl::StatusOr<StoredModel>(const std::filesystem::path&)>;

  Repository(RepositoryOptions options, Metrics& metrics, Loader load = LoadModel);

  // Fails, and changes nothing, if the folder cannot be listed. Faults of single files are logged.
  absl::Status Refresh();

  // `version` is a version, a fingerprint, VERSION@FINGERPRINT, or empty for the highest.
  absl::StatusOr<ModelHandle> Find(const std::string& name, const std::string& version) const;
  // The highest first; empty if there is no such model.
  std::vector<ModelHandle> Versions(const std::string& name) const;
  // By name, then as Versions.
  std::vector<ModelHandle> All() const;
  bool empty() const;

 private:
  // Why a file is not tried again at every refresh.
  struct Refusal {
    FileStamp stamp;
    // The room with which it would have loaded.
    size_t bytes;
    Clock::time_point time;
  };

  void Reconcile(const std::string& name, const std::vector<ModelFile>& files);
  ModelHandle TryToLoad(const ModelFile& file, size_t room);
  absl::StatusOr<ModelHandle> Load(const ModelFile& file, size_t room, size_t& bytes_needed);
  void Install(const ModelHandle& model);
  void KeepOnly(const std::string& name, std::vector<ModelHandle> versions);
  void WithdrawDeleted(const FolderListing& listing);
  size_t RoomFor(const std::string& name) const;

  const RepositoryOptions options_;
  Metrics& metrics_;
  const Loader load_;

  // Refresh's own.
  std::map<std::filesystem::path, Refusal> refusals_;
  std::set<std::filesystem::path> misnamed_;
  std::set<std::string> missing_;

  mutable std::mutex mutex_;
  // No list is empty.
  std::map<std::string, std::vector<ModelHandle>> models_;
};

}  // namespace curvegp::server
