// The flags of every subcommand that can ask a server.
#pragma once

#include <string>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/client_options.h"

namespace curvegp::cli {

struct ServerFlags {
  // Empty when the work is to be done here.
  std::string address = {};
  ClientOptions options = {};
};

// Returns --server, for other flags to depend on.
CLI::Option* AddServerFlags(CLI::App& command, ServerFlags& flags);

// Those, and --model-version.
void AddServedModelFlags(CLI::App& command, ServerFlags& flags, std::string& version);

}  // namespace curvegp::cli
