# Apart from gRPC, so that ThreadSanitizer can judge it.
curvegp_test(serving
  SOURCES memory_budget_test.cc repository_test.cc work_queue_test.cc
  PRIVATE curvegp::served_models curvegp::serving)

curvegp_test(client
  SOURCES client_test.cc
  PRIVATE curvegp::client curvegp::served_models curvegp::server)
