#include "curvegp/server/reflection.h"

#include <set>

#include "curvegp/v1/service.pb.h"
#include "google/protobuf/descriptor.pb.h"
#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "inference/inference.pb.h"

namespace curvegp::server {
namespace {

using google::protobuf::FileDescriptor;
using Request = grpc::reflection::v1::ServerReflectionRequest;
using Response = grpc::reflection::v1::ServerReflectionResponse;

void AddWithImports(const FileDescriptor& file, std::set<const FileDescriptor*>& added,
                    Response& response) {
  if (!added.insert(&file).second) return;
  google::protobuf::FileDescriptorProto described;
  file.CopyTo(&described);
  file.CopyJsonNameTo(&described);
  response.mutable_file_descriptor_response()->add_file_descriptor_proto(
      described.SerializeAsString());
  for (int i = 0; i < file.dependency_count(); ++i)
    AddWithImports(*file.dependency(i), added, response);
}

absl::Status Reflect(const Request& request, Response& response) {
  response.set_valid_host(request.host());
  *response.mutable_original_request() = request;
  const google::protobuf::DescriptorPool& pool =
      *google::protobuf::DescriptorPool::generated_pool();
  if (request.has_list_services()) {
    for (const auto* service : Services()) {
      response.mutable_list_services_response()->add_service()->set_name(service->full_name());
    }
  } else if (pool.FindMessageTypeByName(request.all_extension_numbers_of_type()) != nullptr) {
    response.mutable_all_extension_numbers_response()->set_base_type_name(
        request.all_extension_numbers_of_type());
  } else if (const FileDescriptor* file =
                 request.has_file_by_filename()
                     ? pool.FindFileByName(request.file_by_filename())
                     : pool.FindFileContainingSymbol(request.file_containing_symbol())) {
    std::set<const FileDescriptor*> added;
    AddWithImports(*file, added, response);
  } else {
    response.mutable_error_response()->set_error_code(
        static_cast<int>(absl::StatusCode::kNotFound));
    response.mutable_error_response()->set_error_message("there is no such file or symbol");
  }
  return absl::OkStatus();
}

}  // namespace

// Each is found through a message of its file, because the linker drops a file of which none is
// used.
std::array<const google::protobuf::ServiceDescriptor*, 4> Services() {
  return {v1::ListModelsRequest::descriptor()->file()->service(0),
          inference::ModelInferRequest::descriptor()->file()->service(0),
          grpc::health::v1::HealthCheckRequest::descriptor()->file()->service(0),
          Request::descriptor()->file()->service(0)};
}

void AddReflectionMethod(Dispatcher& dispatcher) { dispatcher.AddOpen<Request, Response>(Reflect); }

}  // namespace curvegp::server
