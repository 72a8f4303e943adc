curvegp_proto_library(stored_model PROTOS curvegp/store/v1/model.proto)

curvegp_library(store
  SOURCES
    decode.cc
    decode_curves.cc
    decode_member.cc
    decode_target.cc
    decode_verdict.cc
    encode.cc
    migrate.cc
    model_file.cc
    whole_file.cc
  PUBLIC curvegp::models
  PRIVATE curvegp::stored_model PkgConfig::xxhash)
