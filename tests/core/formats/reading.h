// Reads files given as text, and shows what was read as a clean table.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "curvegp/core/formats/reader.h"
#include "curvegp/core/formats/table_writer.h"
#include "tests/testing.h"

namespace curvegp {

inline absl::StatusOr<std::vector<Record>> Read(std::string_view contents,
                                                const std::string& name = "data.csv") {
  const ScratchFolder folder;
  return ReadAllRecords(std::vector{folder.Write(name, contents)});
}

inline std::string SampleFile(const std::string& name) {
  std::ifstream file("tests/core/formats/samples/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// `text` with its first `from` replaced.
inline std::string With(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

// What `write` sends to the FILE* that it is given.
template <typename Write>
std::string Written(Write write) {
  char* data = nullptr;
  size_t size = 0;
  std::FILE* out = open_memstream(&data, &size);
  write(out);
  std::fclose(out);
  std::string text(data, size);
  std::free(data);
  return text;
}

// The clean table, or the message of the first error.
inline std::string Clean(const absl::StatusOr<std::vector<Record>>& records) {
  absl::Status status = records.status();
  const std::string table = Written([&](std::FILE* out) {
    if (status.ok()) status = WriteTable(*records, out);
  });
  return status.ok() ? table : std::string(Message(status));
}

inline std::string Converted(std::string_view contents, const std::string& name = "data.csv") {
  return Clean(Read(contents, name));
}

}  // namespace curvegp
