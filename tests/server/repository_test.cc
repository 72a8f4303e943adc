#include "curvegp/server/repository.h"

#include <atomic>
#include <latch>
#include <thread>

#include "tests/served_models.h"
#include "tests/testing.h"

namespace curvegp::server {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class RepositoryTest : public testing::Test {
 protected:
  void Write(const fs::path& name, std::string_view contents) {
    fs::create_directories((folder_.path() / name).parent_path());
    fs::rename(folder_.Write(".new", contents), folder_.path() / name);
  }
  void Remove(const fs::path& name) { fs::remove_all(folder_.path() / name); }

  // Refreshes, and lists what is then loaded as "name/version".
  static std::vector<std::string> Loaded(Repository& repository) {
    EXPECT_OK(repository.Refresh());
    std::vector<std::string> names;
    for (const ModelHandle& model : repository.All()) {
      names.push_back(model->file.name + "/" + model->file.version);
    }
    return names;
  }

  // Refreshes, and gives the fingerprint of the default version of "m".
  std::string Serving() {
    EXPECT_OK(repository_.Refresh());
    const absl::StatusOr<ModelHandle> model = repository_.Find("m", "");
    return model.ok() ? (*model)->fingerprint : "none";
  }

  const SmallModel& a_ = SmallModelOfSeed(1);
  const SmallModel& b_ = SmallModelOfSeed(2);
  ScratchFolder folder_;
  Metrics metrics_;
  Repository repository_{{.folder = folder_.path()}, metrics_};
};

TEST(Versions, CompareNumberByNumber) {
  const std::vector<std::string> rising = {
      "", "0", "v1", "1.2", "1.10", "009", "10", "11", "2031-05-14", "99999999999999999999999"};
  for (size_t i = 0; i < rising.size(); ++i) {
    for (size_t j = 0; j < rising.size(); ++j) {
      EXPECT_EQ(IsHigherVersion(rising[i], rising[j]), i > j) << rising[i] << " " << rising[j];
    }
  }
}

TEST_F(RepositoryTest, LoadsBothLayoutsAndNothingElse) {
  for (const char* name : {"m.cgp", "m/9.cgp", "m/10.cgp", "n.cgp", "m/backup.cgp", "m/11.cgp.tmp",
                           ".hidden.cgp", "m/.12.cgp", "notes.txt", "\xff.cgp"}) {
    Write(name, a_.file);
  }
  EXPECT_THAT(Loaded(repository_), ElementsAre("m/10", "m/9", "m/", "n/"));
  EXPECT_OK(repository_.Find("m", "9"));
  EXPECT_TRUE(Fails(repository_.Find("m", "8"), absl::StatusCode::kNotFound, ", 9@"));
}

TEST_F(RepositoryTest, AFileBeingWrittenReplacesNothingUntilItIsWhole) {
  Write("m/1.cgp", a_.file);
  for (const char* name : {"m/1.cgp", "m/2.cgp"}) {
    for (const size_t length : {size_t{0}, size_t{10}, b_.file.size() - 1}) {
      EXPECT_EQ(Serving(), a_.fingerprint);
      folder_.Write(name, b_.file.substr(0, length));
    }
  }
  Remove("m/1.cgp");
  EXPECT_EQ(Serving(), a_.fingerprint);
  folder_.Write("m/2.cgp", b_.file);
  EXPECT_EQ(Serving(), b_.fingerprint);
  EXPECT_THAT(Loaded(repository_), ElementsAre("m/2"));
}

TEST_F(RepositoryTest, AModelOutlivesABriefAbsenceButNotDeletion) {
  Write("m.cgp", a_.file);
  EXPECT_EQ(Serving(), a_.fingerprint);
  const ModelHandle in_use = repository_.All().front();
  Remove("m.cgp");
  EXPECT_EQ(Serving(), a_.fingerprint);
  EXPECT_EQ(Serving(), "none");
  EXPECT_EQ(in_use.use_count(), 1);
}

TEST_F(RepositoryTest, KeepsItsModelsWhileTheFolderCannotBeListed) {
  Write("m.cgp", a_.file);
  EXPECT_EQ(Serving(), a_.fingerprint);
  Remove("");
  for (int i = 0; i < 3; ++i) EXPECT_FALSE(repository_.Refresh().ok());
  EXPECT_OK(repository_.Find("m", ""));
}

TEST_F(RepositoryTest, FollowsAKubernetesVolumeSwap) {
  Write("..old/m/1.cgp", a_.file);
  Write("..new/m/1.cgp", b_.file);
  fs::create_symlink("..old", folder_.path() / "..data");
  fs::create_symlink("..data/m", folder_.path() / "m");
  EXPECT_EQ(Serving(), a_.fingerprint);
  fs::create_symlink("..new", folder_.path() / "..data_tmp");
  fs::rename(folder_.path() / "..data_tmp", folder_.path() / "..data");
  EXPECT_EQ(Serving(), b_.fingerprint);
  EXPECT_THAT(Loaded(repository_), ElementsAre("m/1"));
}

TEST_F(RepositoryTest, KeepsOnlyTheHighestVersionsAndRollsBackPastThem) {
  Repository repository({.folder = folder_.path(), .max_versions = 2}, metrics_);
  for (const char* name : {"m/1.cgp", "m/2.cgp", "m/3.cgp"}) Write(name, a_.file);
  EXPECT_THAT(Loaded(repository), ElementsAre("m/3", "m/2"));
  Remove("m/3.cgp");
  EXPECT_THAT(Loaded(repository), ElementsAre("m/2", "m/1"));
}

TEST_F(RepositoryTest, StaysWithinItsMemoryAndPrefersHigherVersions) {
  Write("m/1.cgp", a_.file);
  ASSERT_OK(repository_.Refresh());
  const size_t one_model = repository_.All().front()->bytes;
  Repository repository({.folder = folder_.path(), .max_bytes = one_model * 3 / 2}, metrics_);
  EXPECT_THAT(Loaded(repository), ElementsAre("m/1"));
  Write("m/2.cgp", a_.file);
  Write("n.cgp", a_.file);
  EXPECT_THAT(Loaded(repository), ElementsAre("m/2"));
  Remove("m");
  ASSERT_OK(repository.Refresh());
  EXPECT_THAT(Loaded(repository), ElementsAre("n/"));
}

TEST_F(RepositoryTest, ReadsAnUnchangedFileOnceWhetherGoodOrBad) {
  int loads = 0;
  Repository repository({.folder = folder_.path()}, metrics_, [&loads](const fs::path& path) {
    ++loads;
    return LoadModel(path);
  });
  Write("good.cgp", a_.file);
  Write("bad.cgp", "junk");
  for (int i = 0; i < 3; ++i) EXPECT_THAT(Loaded(repository), ElementsAre("good/"));
  EXPECT_EQ(loads, 2);
}

TEST_F(RepositoryTest, TheOldVersionServesWhileTheNewOneLoads) {
  std::latch loading(1);
  std::latch finish(1);
  Repository repository({.folder = folder_.path()}, metrics_, [&](const fs::path& path) {
    if (path.stem() == "2") {
      loading.count_down();
      finish.wait();
    }
    return LoadModel(path);
  });
  Write("m/1.cgp", a_.file);
  ASSERT_OK(repository.Refresh());
  Write("m/2.cgp", b_.file);
  std::jthread refresher([&repository] { EXPECT_OK(repository.Refresh()); });
  loading.wait();
  EXPECT_EQ(repository.Find("m", "").value()->fingerprint, a_.fingerprint);
  finish.count_down();
  refresher.join();
  EXPECT_EQ(repository.Find("m", "").value()->fingerprint, b_.fingerprint);
}

TEST_F(RepositoryTest, ReadersAlwaysGetAWholeModelDuringSwaps) {
  Write("m/0.cgp", a_.file);
  ASSERT_OK(repository_.Refresh());
  const auto read = [this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      ASSERT_OK_AND_ASSIGN(const ModelHandle served, repository_.Find("m", ""));
      const SmallModel& expected = served->fingerprint == a_.fingerprint ? a_ : b_;
      ASSERT_EQ(MeanOf(served->model, a_.samples[0]), MeanOf(expected.model, a_.samples[0]));
    }
  };
  const std::jthread one(read);
  const std::jthread another(read);
  for (int version = 1; version <= 50; ++version) {
    const SmallModel& next = version % 2 == 1 ? b_ : a_;
    Write(fmt::format("m/{}.cgp", version), next.file);
    Remove(fmt::format("m/{}.cgp", version - 1));
    EXPECT_EQ(Serving(), next.fingerprint);
  }
}

}  // namespace
}  // namespace curvegp::server
