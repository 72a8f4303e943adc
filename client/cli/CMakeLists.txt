find_package(CLI11 REQUIRED)

curvegp_program(curvegp
  SOURCES
    convert.cc
    main.cc
    simulate.cc
  PRIVATE curvegp::core CLI11::CLI11)
