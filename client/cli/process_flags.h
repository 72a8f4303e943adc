// The flags of a process over time, and flags that fill in a request.
#pragma once

#include <string>
#include <vector>

#include "curvegp/client/cli/command.h"
#include "curvegp/v1/process.pb.h"

namespace curvegp::cli {

void AddProcessFlags(CLI::App& command, v1::ProcessModel& model);

// The flags that would give `model`, ready to paste into a shell.
std::string AsFlags(const v1::ProcessModel& model);

// An option that sets a field of `message`, which must outlive it.
template <typename Message, typename Value>
CLI::Option* AddField(CLI::App& command, const std::string& name, Message& message,
                      void (Message::*set)(Value), const std::string& description) {
  return command.add_option_function<Value>(
      name, [&message, set](Value value) { (message.*set)(value); }, description);
}

// An option that takes numbers with commas between them.
CLI::Option* AddList(CLI::App& command, const std::string& name,
                     google::protobuf::RepeatedField<double>& list, const std::string& description);

// Splits the value of `option`. Throws a CLI::ValidationError, as the parser's callbacks must.
std::vector<double> ParseNumbers(const std::string& option, const std::string& text,
                                 const std::string& separators);

}  // namespace curvegp::cli
