#pragma once

#include <list>
#include <string>

#include "curvegp/server/grpc/call.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/impl/service_type.h"

namespace curvegp::server {

// A service of a .proto file, answered by the dispatcher.
//
// To gRPC every method is a two-way stream, which looks the same on the wire. A call then reaches
// us with its headers: a stranger is refused before uploading anything, and a call that is still
// uploading when the server stops is finished, where gRPC would drop it.
class Service final : public grpc::Service {
 public:
  // Takes any message of that file, because the linker drops a file of which none is used.
  explicit Service(const google::protobuf::Descriptor* neighbour);

  void Serve(Port& port, grpc::ServerCompletionQueue* queue);

 private:
  const google::protobuf::ServiceDescriptor& descriptor_;
  // gRPC and the calls keep pointers into these.
  std::list<std::string> paths_;
  std::list<Call::Source> sources_;
};

}  // namespace curvegp::server
