find_package(CLI11 REQUIRED)

curvegp_program(curvegp
  SOURCES
    main.cc
  PRIVATE curvegp::core CLI11::CLI11)
