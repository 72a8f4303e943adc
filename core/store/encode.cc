#include "curvegp/core/store/encode.h"

namespace curvegp {
namespace {

namespace stored = store::v1;
using Doubles = google::protobuf::RepeatedField<double>;

void Put(const auto& values, Doubles* to) { to->Add(values.data(), values.data() + values.size()); }

void Put(const Matrix& matrix, stored::Matrix* to) {
  to->set_rows(matrix.rows());
  to->set_columns(matrix.cols());
  Put(matrix, to->mutable_entries());
}

void Put(const Kernel& kernel, stored::Kernel* to) {
  to->set_joint(ToString(kernel.joint));
  to->set_additive(ToString(kernel.additive));
  for (const std::optional<double>& variance : kernel.interactions) to->add_interactions(*variance);
}

void Put(const Posterior& posterior, stored::Posterior* to) {
  Put(posterior.weights(), to->mutable_weights());
  const Matrix whitener = posterior.whitener().Dense();
  const Index size = whitener.rows();
  to->mutable_whitener()->Reserve(static_cast<int>(size * (size + 1) / 2));
  for (Index j = 0; j < size; ++j) Put(whitener.col(j).tail(size - j), to->mutable_whitener());
}

void Put(const Projection& projection, stored::Projection* to) {
  for (const Projection::Block& block : projection.blocks) {
    stored::Projection::Block* added = to->add_blocks();
    added->set_first_input(block.inputs.first);
    Put(block.center, added->mutable_center());
    if (block.weights) Put(block.weights->Dense(), added->mutable_weights());
    Put(block.scale, added->mutable_scale());
  }
}

void PutMap(const Projection& map, stored::Term* term) { Put(map, term->mutable_projection()); }

void PutMap(const IntegralMap& map, stored::Term* term) {
  const IntegralMap::Definition& definition = map.definition();
  stored::IntegralMap* to = term->mutable_integral();
  to->set_curve(definition.curve);
  to->set_center(definition.center);
  to->set_half_range(definition.half_range);
  Put(definition.value_kernel, to->mutable_value_kernel());
  Put(definition.value_root, to->mutable_value_root());
  Put(definition.position_features, to->mutable_position_features());
}

void PutMap(const IndexMap& map, stored::Term* term) {
  stored::IndexMap* to = term->mutable_index();
  Put(map.scores, to->mutable_scores());
  Put(map.coefficients, to->mutable_coefficients());
  Put(map.prior_scales, to->mutable_prior_scales());
  Put(map.link.kernel, to->mutable_link_kernel());
  Put(map.link.indices.coordinates(), to->mutable_link_indices());
  Put(map.link.posterior, to->mutable_link_posterior());
}

void PutMap(const LengthMap& map, stored::Term* term) {
  Put(map.value_scales, term->mutable_length()->mutable_value_scales());
  Put(map.projection, term->mutable_length()->mutable_projection());
}

void Put(const Member& member, stored::Member* to) {
  to->set_family(member.family);
  to->set_weight(member.weight);
  to->set_preprocessing(ToString(member.preprocessor.steps()));
  const Preprocessor::Learned& learned = member.preprocessor.learned();
  Put(learned.low, to->mutable_low());
  Put(learned.high, to->mutable_high());
  Put(learned.center, to->mutable_center());
  Put(learned.factor, to->mutable_factor());
  for (const Member::Term& term : member.terms) {
    stored::Term* added = to->add_terms();
    std::visit([&](const auto& map) { PutMap(map, added); }, term.map);
    Put(term.kernel, added->mutable_kernel());
    Put(term.training.coordinates(), added->mutable_training());
  }
  Put(member.posterior, to->mutable_posterior());
  to->set_noise_variance(member.noise_variance);
}

void Put(const OutputCalibration& model, stored::Target* to) {
  to->set_transform(std::string(model.scale.transform.name()));
  to->set_low(model.scale.transform.low);
  to->set_high(model.scale.transform.high);
  to->set_center(model.scale.center);
  to->set_scale(model.scale.scale);
  to->set_residual_scale(model.calibration.scale());
  to->set_residual_degrees(model.calibration.degrees());
  to->mutable_bounds()->set_low(model.bounds.low);
  to->mutable_bounds()->set_high(model.bounds.high);
}

void Put(const NumberModel& model, stored::Target* to) {
  Put(model.output, to);
  for (const Member& member : model.members) Put(member, to->add_members());
}

void Put(const ClassModel& model, stored::Target* to) {
  to->set_transform("none");
  for (const BinaryClassifier& classifier : model.classifiers) {
    stored::BinaryClassifier* added = to->mutable_classes()->add_classifiers();
    added->mutable_sides()->Add(classifier.sides.begin(), classifier.sides.end());
    for (const Member& member : classifier.members) Put(member, added->add_members());
    added->set_slope(classifier.platt.slope);
    added->set_offset(classifier.platt.offset);
    added->set_weight(classifier.weight);
  }
}

void Put(const CurveModel& model, stored::Target* target) {
  Put(model.output, target);
  stored::Response* to = target->mutable_response();
  Put(model.mean, to->mutable_mean());
  Put(model.components, to->mutable_components());
  for (const NumberModel& score : model.scores) Put(score, to->add_scores());
  Put(model.stretch, to->mutable_stretch());
  Put(model.noise_variance, to->mutable_noise_variance());
}

void Put(const TargetInfo& info, stored::Classes* to) {
  to->mutable_labels()->Add(info.classes.begin(), info.classes.end());
  to->set_held_out_error_rate(info.held_out_error_rate);
  to->set_held_out_confidence(info.held_out_confidence);
  for (const HeldOutLabel& held : info.held_out_labels) {
    stored::HeldOutLabel* added = to->add_held_out();
    added->set_id(held.id);
    added->set_reference(held.reference);
    added->set_label(held.label);
    added->set_probability(held.probability);
  }
}

void Put(const TargetInfo& info, stored::Response* to) {
  Put(info.grid.positions(), to->mutable_grid());
  to->set_axis_unit(info.units.axis);
  to->set_value_unit(info.units.values);
  Put(info.held_out_rmse_along, to->mutable_held_out_rmse());
  Put(info.held_out_average_means, to->mutable_held_out_average_means());
  Put(info.held_out_average_stddevs, to->mutable_held_out_average_stddevs());
  for (const HeldOutCurve& held : info.held_out_curves) {
    stored::HeldOutCurve* added = to->add_held_out();
    added->set_id(held.id);
    Put(held.reference, added->mutable_reference());
    Put(held.mean, added->mutable_mean());
    Put(held.lower, added->mutable_lower());
    Put(held.upper, added->mutable_upper());
  }
}

void Put(const TargetInfo& info, stored::Target* to) {
  if (info.kind == TargetKind::kClass) Put(info, to->mutable_classes());
  if (info.kind == TargetKind::kCurve) Put(info, to->mutable_response());
  to->set_name(info.name);
  to->set_method(info.method);
  to->set_samples(info.samples);
  to->set_held_out_rmse(info.held_out_rmse);
  to->set_held_out_coverage(info.held_out_coverage);
  if (const std::optional<ErrorRange>& range = info.held_out_range) {
    stored::ErrorRange* added = to->mutable_held_out_range();
    added->set_low(range->low);
    added->set_high(range->high);
    added->set_groups(range->groups);
    added->set_beats_baseline(range->beats_baseline);
  }
  to->mutable_latents()->Add(info.latents.begin(), info.latents.end());
  for (const CandidateInfo& candidate : info.candidates) {
    stored::Candidate* added = to->add_candidates();
    added->set_family(candidate.family);
    added->set_preprocessing(candidate.preprocessing);
    added->set_kernel(candidate.kernel);
    added->set_weight(candidate.weight);
    added->set_negative_log_likelihood(candidate.negative_log_likelihood);
    if (candidate.held_out_loss) added->set_held_out_loss(*candidate.held_out_loss);
    if (candidate.held_out_rmse) added->set_held_out_rmse(*candidate.held_out_rmse);
    added->set_latent(candidate.latent);
  }
  for (const HeldOutSample& sample : info.held_out) {
    stored::HeldOutSample* added = to->add_held_out();
    added->set_id(sample.id);
    added->set_reference(sample.reference);
    added->set_mean(sample.mean);
    added->set_stddev(sample.stddev);
    added->set_lower(sample.lower);
    added->set_upper(sample.upper);
    added->set_quantile(sample.quantile);
    added->set_suspect(sample.suspect);
  }
}

void Put(const Axis::Definition& axis, stored::Axis* to) {
  to->set_name(axis.name);
  Put(axis.listed.positions(), to->mutable_listed());
  Put(axis.used.positions(), to->mutable_used());
  to->set_logarithmic(axis.logarithmic);
  to->set_axis_unit(axis.units.axis);
  to->set_value_unit(axis.units.values);
}

void Put(const CurveDistribution& distribution, stored::CurveDistribution* to) {
  Put(distribution.center, to->mutable_center());
  Put(distribution.scale, to->mutable_scale());
  Put(distribution.components, to->mutable_components());
  Put(distribution.variances, to->mutable_variances());
  for (const CurveDistribution::Cluster& cluster : distribution.clusters) {
    stored::CurveDistribution::Cluster* added = to->add_clusters();
    added->set_weight(cluster.weight);
    Put(cluster.mean, added->mutable_mean());
    Put(cluster.root, added->mutable_root());
  }
  Put(distribution.residual, to->mutable_residual());
  Put(distribution.persistence, to->mutable_persistence());
  to->set_smooths(distribution.smooths);
}

void Put(const View& view, stored::View* to) {
  to->set_preprocessing(ToString(view.preprocessor.steps()));
  Put(view.centers, to->mutable_centers());
  Put(view.scale, to->mutable_scale());
  Put(view.components.Dense(), to->mutable_components());
  Put(view.variances, to->mutable_variances());
  Put(view.limits, to->mutable_limits());
}

void Put(const SweepCheck& check, stored::SweepCheck* to) {
  Put(check.weights, to->mutable_weights());
  Put(check.circuits, to->mutable_circuits());
  to->set_least_size(check.least_size);
  to->set_most_size(check.most_size);
  to->set_least_real(check.least_real);
  to->set_most_misfit(check.most_misfit);
}

void Put(const TargetLimits& limits, stored::TargetLimits* to) {
  to->set_low(limits.low);
  to->set_high(limits.high);
  to->set_variance(limits.variance);
  for (const View& view : limits.class_views) Put(view, to->add_class_views());
}

}  // namespace

void Encode(const NoveltyDetector& detector, stored::NoveltyDetector& to) {
  Put(detector.raw, to.mutable_raw());
  for (const View& view : detector.shapes) Put(view, to.add_shapes());
  if (detector.sweeps) Put(*detector.sweeps, to.mutable_sweeps());
  Put(detector.covariate_low, to.mutable_covariate_low());
  Put(detector.covariate_high, to.mutable_covariate_high());
}

stored::Model Encode(const ModelParts& parts) {
  stored::Model model;
  model.set_software_version(parts.info.software_version);
  model.set_seed(parts.info.seed);
  Put(parts.info.held_out_scores, model.mutable_held_out_scores());
  for (const Axis& axis : parts.layout.axes()) Put(axis.definition(), model.add_axes());
  for (const std::string& covariate : parts.layout.covariates()) model.add_covariates(covariate);
  Put(parts.examples, model.mutable_examples());
  Put(parts.distribution, model.mutable_distribution());
  Encode(parts.novelty, *model.mutable_novelty());
  for (size_t t = 0; t < parts.targets.size(); ++t) {
    stored::Target* target = model.add_targets();
    std::visit([&](const auto& kind) { Put(kind, target); }, parts.targets[t].kind);
    Put(parts.targets[t].limits, target->mutable_limits());
    Put(parts.info.targets[t], target);
  }
  return model;
}

}  // namespace curvegp
