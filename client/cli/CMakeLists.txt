find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

curvegp_program(curvegp
  SOURCES
    convert.cc
    evaluate.cc
    inspect.cc
    main.cc
    progress_bar.cc
    simulate.cc
    train.cc
    training_flags.cc
  PRIVATE curvegp::core absl::strings CLI11::CLI11 nlohmann_json::nlohmann_json)
