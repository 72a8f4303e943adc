#pragma once

#include <map>
#include <string>

#include "curvegp/server/grpc/call.h"
#include "google/protobuf/descriptor.h"

namespace curvegp::server {

// Takes every call that arrives, and begins the kind of Call that its method needs.
//
// To gRPC's generic service every method is a two-way stream, which looks the same on the wire. A
// call then reaches us with its headers: a stranger is refused before uploading anything, and a
// call that is still uploading when the server stops is finished, where gRPC would drop it.
class Router {
 public:
  explicit Router(Port& port);

  // To register with the server.
  grpc::AsyncGenericService& service() { return service_; }

  // Keeps calls waiting for their callers on `queue`, until the server stops.
  void Serve(grpc::ServerCompletionQueue& queue);

 private:
  void Await(grpc::ServerCompletionQueue& queue);
  void Route(const std::shared_ptr<Arrival>& arrival) const;

  Port& port_;
  grpc::AsyncGenericService service_;
  // By the path that a call asks for.
  std::map<std::string, const google::protobuf::MethodDescriptor*> methods_;
};

}  // namespace curvegp::server
