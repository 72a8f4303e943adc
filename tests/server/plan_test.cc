#include "curvegp/server/plan.h"

#include "tests/testing.h"

namespace curvegp::server {
namespace {

TEST(Plan, SharesAddUpToLessThanAnyFigure) {
  for (size_t memory = 64 * kMebibyte; memory < size_t{1} << 41; memory = memory * 3 / 2) {
    for (const size_t models : {kUnstated, kMebibyte, 2 * memory}) {
      const Plan plan = Plan::For({.repository = {.max_bytes = models}}, memory, 1024);
      EXPECT_LT(plan.models + plan.grpc_buffers + plan.http_bodies + plan.inline_answers +
                    plan.quick.requests + plan.quick.work + plan.bulk.requests + plan.bulk.work,
                memory);
      EXPECT_LE(2 * plan.message_bytes,
                std::min({plan.grpc_buffers, plan.http_bodies, plan.bulk.requests}));
    }
  }
}

TEST(Plan, ThePodOfTheManifestsTakesTheLargestRequest) {
  const ServerOptions options;
  EXPECT_EQ(Plan::For(options, 3072 * kMebibyte, 1024).message_bytes, options.max_message_bytes);
}

TEST(Plan, LeavesDescriptorsForFilesWhenBothPortsAreFull) {
  for (const size_t descriptors : {256, 1024, 1 << 20}) {
    const Plan plan = Plan::For({.threads = 2}, 3072 * kMebibyte, descriptors);
    EXPECT_GT(plan.grpc_descriptors, 100);
    EXPECT_LT(plan.grpc_descriptors + plan.http_connections + plan.spare_http_connections + 16,
              descriptors);
  }
}

}  // namespace
}  // namespace curvegp::server
