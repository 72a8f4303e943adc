#include "curvegp/server/certificates.h"

#include "curvegp/core/status.h"
#include "openssl/err.h"
#include "openssl/ssl.h"
#include "spdlog/spdlog.h"

namespace curvegp::server {
namespace {

absl::Status Unusable(const WatchedFile& file, std::string_view wanted) {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return InvalidArgument("{} is not {} ({})", file.path(), wanted, reason ? reason : "unreadable");
}

absl::StatusOr<std::shared_ptr<SSL_CTX>> MakeContext(const WatchedFile& cert,
                                                     const WatchedFile& key,
                                                     const WatchedFile& client_ca) {
  std::shared_ptr<SSL_CTX> owner(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* context = owner.get();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  // A resumed session would skip the check against an authority that has since changed.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_num_tickets(context, 0);
  // OpenSSL would ask for a password on the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });

  if (SSL_CTX_use_certificate_chain_file(context, cert.path().c_str()) != 1) {
    return Unusable(cert, "a PEM certificate");
  }
  if (SSL_CTX_use_PrivateKey_file(context, key.path().c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    return Unusable(key, fmt::format("the unencrypted PEM key of {}", cert.path()));
  }
  if (client_ca.path().empty()) return owner;
  if (SSL_CTX_load_verify_file(context, client_ca.path().c_str()) != 1) {
    return Unusable(client_ca, "a PEM certificate");
  }
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  return owner;
}

}  // namespace

absl::Status Certificates::Refresh() {
  if (!enabled()) return absl::OkStatus();
  const auto reread = [this] {
    bool changed = false;
    for (WatchedFile* file : {&cert_, &key_, &client_ca_}) changed |= file->Reread();
    return changed;
  };
  if (!reread()) return absl::OkStatus();
  // OpenSSL reads the files for itself, so they must have stood still meanwhile.
  absl::StatusOr<std::shared_ptr<SSL_CTX>> context;
  do {
    context = MakeContext(cert_, key_, client_ca_);
  } while (reread());

  for (const WatchedFile* file : {&cert_, &key_, &client_ca_})
    CURVEGP_RETURN_IF_ERROR(file->contents().status());
  CURVEGP_RETURN_IF_ERROR(context.status());
  CURVEGP_RETURN_IF_ERROR(pair_.Replace(*key_.contents() + "\n" + *cert_.contents()));
  if (mutual()) CURVEGP_RETURN_IF_ERROR(authority_.Replace(*client_ca_.contents()));
  spdlog::info("read the certificate {}", cert_.path());
  const std::lock_guard lock(mutex_);
  context_ = *context;
  return absl::OkStatus();
}

std::shared_ptr<SSL_CTX> Certificates::context() const {
  const std::lock_guard lock(mutex_);
  return context_;
}

}  // namespace curvegp::server
