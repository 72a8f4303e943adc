curvegp_test(serving
  SOURCES audit_log_test.cc memory_budget_test.cc plan_test.cc repository_test.cc work_queue_test.cc
  PRIVATE curvegp::served_models curvegp::serving)

# Against a whole server in the same process.
curvegp_test(client
  SOURCES client_test.cc concurrency_test.cc
  PRIVATE curvegp::client curvegp::served_models curvegp::server)
