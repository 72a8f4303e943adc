curvegp_test(base SOURCES threads_test.cc PRIVATE TBB::tbb)

foreach(folder analysis arc coupled curves dataset formats gp models process simulation store training)
  add_subdirectory(${folder})
endforeach()
