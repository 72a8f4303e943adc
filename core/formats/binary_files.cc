#include "curvegp/core/formats/binary_files.h"

#include <algorithm>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

struct Signature {
  std::string_view start;
  std::string_view kind;
  std::string_view advice;
};

constexpr std::string_view kSaveSheet = "Save the sheet as CSV.";
constexpr std::string_view kExportSpectra = "Export it as JCAMP-DX or CSV.";
constexpr std::string_view kExportTable = "Export the data as CSV.";

constexpr Signature kSignatures[] = {
    {"PK\x03\x04", "a workbook (.xlsx, .ods) or a zip archive",
     "Save the sheet as CSV, or unpack the archive."},
    {"\xd0\xcf\x11\xe0", "a workbook (.xls) or another Office file", kSaveSheet},
    {"\x1f\x8b", "compressed with gzip",
     "Unpack it, or pipe it through zcat and give - as the file."},
    {"BIO-LOGIC MODULAR FILE", "a binary BioLogic file (.mpr)",
     "Export it from EC-Lab as text (.mpt)."},
    {"\x0a\x0a\xfe\xfe", "a binary Bruker OPUS file", kExportSpectra},
    {"Spectral Data File", "a binary OMNIC file (.spa)", kExportSpectra},
    {"PEPE", "a binary PerkinElmer file (.sp)", kExportSpectra},
    {"MATLAB 5.0 MAT-file", "a MATLAB file", kExportTable},
    {"\x89HDF", "an HDF5 file", kExportTable},
    {"\x93NUMPY", "a NumPy array", kExportTable},
    {"%PDF-", "a PDF document", kExportTable},
};

}  // namespace

absl::Status CheckSignature(std::string_view bytes) {
  for (const auto& [start, kind, advice] : kSignatures) {
    if (bytes.starts_with(start)) return InvalidArgument("it is {}. {}", kind, advice);
  }
  return absl::OkStatus();
}

absl::Status CheckIsText(std::string_view text) {
  text = text.substr(0, 4096);
  const size_t controls = std::ranges::count_if(
      text, [](unsigned char c) { return c < '\t' || (c > '\r' && c < '\x1a'); });
  // Text may have a stray control character. Even random bytes have one in twelve, well over this
  // limit.
  if (controls <= 1 + text.size() / 32) return absl::OkStatus();
  return InvalidArgument(
      "it is a binary file, not text. Export it from the program that wrote it as CSV in UTF-8, "
      "JCAMP-DX or the potentiostat's text format.");
}

}  // namespace curvegp
