// The output of `curvegp predict`: a row per sample and target, or point of a curve.
#pragma once

#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvegp/core/formats/csv_writer.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/v1/description.pb.h"
#include "curvegp/v1/prediction.pb.h"

namespace curvegp::cli {

class PredictionTable {
 public:
  PredictionTable(const v1::GetModelResponse& model, std::FILE* out);

  // `response` has a result for each record whose status is OK.
  void Add(std::span<const Record> records, const v1::PredictResponse& response);

  size_t rows_per_sample() const { return targets_.size(); }

  // An error that counts the failed samples and quotes the first, if there were any.
  absl::Status Outcome() const;

 private:
  void AddHeader();
  void AddAnswer(const Record& record, const v1::Prediction& prediction,
                 const std::string& version);
  void AddFailure(const Record& record, const std::string& reason, const std::string& version);

  bool classifier_;
  // What the rows of one sample are called.
  std::vector<std::string> targets_;
  CsvWriter csv_;
  size_t samples_ = 0;
  size_t failures_ = 0;
  std::string first_failure_;
};

}  // namespace curvegp::cli
