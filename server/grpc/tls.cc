#include "curvegp/server/grpc/tls.h"

#include "grpc/grpc.h"
#include "grpc/grpc_security.h"

namespace curvegp::server {
namespace {

class RotatingCredentials final : public grpc::ServerCredentials {
 public:
  explicit RotatingCredentials(const Certificates& certificates) : certificates_(certificates) {}

  // Tokens are checked call by call, in Call.
  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    const auto clients = certificates_.mutual()
                             ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
                             : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE;
    grpc_server_credentials* credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(clients, Fetch, this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  // gRPC asks at every handshake. Building anew each time costs about as much as the handshake, and
  // is right however many listeners share these credentials.
  static grpc_ssl_certificate_config_reload_status Fetch(
      void* self, grpc_ssl_server_certificate_config** config) {
    const std::shared_ptr<const TlsIdentity> identity =
        static_cast<RotatingCredentials*>(self)->certificates_.current();
    const grpc_ssl_pem_key_cert_pair pair = {identity->key.c_str(), identity->cert.c_str()};
    // gRPC insists on an authority, even when it asks no client for a certificate.
    const std::string& authority =
        identity->client_ca.empty() ? identity->cert : identity->client_ca;
    *config = grpc_ssl_server_certificate_config_create(authority.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const Certificates& certificates_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> GrpcCredentials(const Certificates& certificates) {
  if (!certificates.enabled()) return grpc::InsecureServerCredentials();
  return std::make_shared<RotatingCredentials>(certificates);
}

}  // namespace curvegp::server
