# One program a file, built on request: cmake --build build/release --target bench_NAME
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${program})
  target_link_libraries(bench_${name} PRIVATE progsig_library)
endforeach()
