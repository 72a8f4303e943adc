#include "curvegp/client/cli/server_flags.h"

#include <cmath>

namespace curvegp::cli {

CLI::Option* AddServerFlags(CLI::App& command, ServerFlags& flags) {
  constexpr char kGroup[] = "With a server";
  ClientOptions& options = flags.options;
  const auto set_timeout = [&options](double seconds) {
    options.timeout = std::chrono::milliseconds(std::lround(1000 * seconds));
  };
  CLI::Option* server = command.add_option("--server", flags.address, "Ask curvegp-server")
                            ->type_name("HOST:PORT")
                            ->group(kGroup);
  for (CLI::Option* option : {
           command.add_option_function<double>("--timeout", set_timeout, "Seconds for each call")
               ->check(CLI::Range(0.001, 1e6).description(""))
               ->default_str("60"),
           command.add_flag("--tls", options.tls, "Encrypt, trusting the system's authorities"),
           command.add_option("--tls-ca", options.ca_file, "Encrypt, trusting this PEM authority"),
           command.add_option("--tls-cert", options.cert_file, "PEM certificate for mutual TLS"),
           command.add_option("--tls-key", options.key_file, "Its PEM key"),
           command.add_option("--tls-server-name", options.server_name,
                              "The name in the server's certificate, if it is not HOST"),
           command.add_option("--token-file", options.token_file, "A file with a bearer token"),
           command.add_flag("--allow-insecure", options.allow_insecure,
                            "Send the token beyond loopback without TLS"),
       }) {
    option->needs(server)->group(kGroup);
  }
  return server;
}

void AddServedModelFlags(CLI::App& command, ServerFlags& flags, std::string& version) {
  CLI::Option* server = AddServerFlags(command, flags);
  command
      .add_option("--model-version", version,
                  "Pin a version or a fingerprint; the highest version by default")
      ->needs(server)
      ->group(server->get_group());
}

}  // namespace curvegp::cli
