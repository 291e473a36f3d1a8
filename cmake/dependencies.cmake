include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
find_package(Boost QUIET CONFIG)
if(NOT Boost_FOUND) # conda-forge ships the headers without a CMake package
  find_path(BOOST_INCLUDE_DIR boost/math/distributions.hpp REQUIRED)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE ${BOOST_INCLUDE_DIR})
endif()
find_package(cereal REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(SVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm REQUIRED)
# Header-only: Debian's compiled toml++ would throw its exceptions across two C++ runtimes.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

add_library(progsig_dependencies INTERFACE)
target_include_directories(progsig_dependencies INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(progsig_dependencies SYSTEM INTERFACE ${SVM_INCLUDE_DIR} ${TOML_INCLUDE_DIR})
target_link_libraries(progsig_dependencies INTERFACE
  progsig::libraries Boost::headers cereal::cereal FastFloat::fast_float nlohmann_json::nlohmann_json)
# On x86 the kernels are built for AVX-512, AVX2 and a portable fallback.
set(disabled_targets "HWY_SSSE3|HWY_SSE4")
if(progsig_modules_libhwy_VERSION VERSION_GREATER 1.0.3) # these add variants of AVX-512, at the bits below its own
  string(APPEND disabled_targets "|(HWY_AVX3-1)")
endif()
target_compile_definitions(progsig_dependencies INTERFACE "HWY_DISABLED_TARGETS=(${disabled_targets})")
