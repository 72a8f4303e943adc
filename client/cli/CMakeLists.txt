find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(report)

curvegp_program(curvegp
  SOURCES
    arc_length.cc
    blas_threads.cc
    check.cc
    components.cc
    convert.cc
    coupled.cc
    evaluate.cc
    evaluation_output.cc
    ground_track.cc
    inspect.cc
    krige.cc
    main.cc
    observation_file.cc
    observed_curves.cc
    output_file.cc
    pipeline.cc
    predict.cc
    prediction_table.cc
    predictor.cc
    process_flags.cc
    progress_bar.cc
    report.cc
    server_flags.cc
    simulate.cc
    site_files.cc
    suggest.cc
    train.cc
    training_data.cc
    training_flags.cc
  PRIVATE curvegp::client curvegp::compat curvegp::core curvegp::report curvegp::wire absl::strings
          CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)
