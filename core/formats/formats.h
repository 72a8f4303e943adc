// The readers of each format and layout. Each leaves a sample's id empty where the file gives none.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/formats/table.h"

namespace curvegp {

using RecordSink = std::function<absl::Status(Record)>;

// Recognises the format by content. With `number_rows`, a row without an id gets its number.
// FailedPrecondition means a table of ids and values without curves, such as reference values.
absl::Status ReadAnyFormat(LineReader lines, bool number_rows, const RecordSink& sink);

using FormatReader = absl::Status (*)(LineReader& lines, const RecordSink& sink);
// The reader of the format that the coming lines announce, or null for a plain table.
absl::StatusOr<FormatReader> FindFormatReader(LineReader& lines);

// Recognises a table's layout, which is one of the next three.
absl::Status ReadAnyLayout(Table& table, bool number_rows, const RecordSink& sink);
// Reads a table with a row per sample.
absl::Status ReadSampleRows(Table& table, bool number_rows, const RecordSink& sink);
// Reads a table with a row per position and a column per sample.
absl::Status ReadSampleColumns(Table& table, const RecordSink& sink);
// Reads a table with a row per frequency. Without a header, the columns are Hz, Re Z and Im Z.
absl::Status ReadImpedanceRows(Table& table, const RecordSink& sink);
// Whether `header` names a frequency and some part of an impedance.
bool NamesImpedance(std::span<const std::string_view> header);

absl::Status ReadJcamp(LineReader& lines, const RecordSink& sink);
// Whether `line` is a record with which a JCAMP-DX file begins.
bool OpensJcamp(std::string_view line);

absl::Status ReadGamry(LineReader& lines, const RecordSink& sink);
absl::Status ReadBioLogic(LineReader& lines, const RecordSink& sink);
// Reads the files of ZPlot and ZView, and Autolab's export to ZView.
absl::Status ReadZView(LineReader& lines, const RecordSink& sink);

}  // namespace curvegp
