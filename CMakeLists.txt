cmake_minimum_required(VERSION 4.4)
project(progsig VERSION 0.1.0 DESCRIPTION "Prognostic signatures from tumour expression" LANGUAGES CXX)

option(PROGSIG_PROGRAM "Build the program as well as the libraries" ON)
option(PROGSIG_TESTS "Build the tests and benchmarks" ON)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/assets.cmake)
include(cmake/build_id.cmake)

# One object library for each directory of src/. scripts/check-layers.sh enforces the order of their includes.
set(numeric_layers core stats survival learn omics immune)
set(library_layers ${numeric_layers} io config cache results interpret cohort scoring validation training study report run)
add_library(progsig_library STATIC ${PROGSIG_ASSET_SOURCE} ${PROGSIG_VERSION_SOURCE})
set_target_properties(progsig_library PROPERTIES OUTPUT_NAME progsig VERIFY_INTERFACE_HEADER_SETS ON)
target_link_libraries(progsig_library PUBLIC $<BUILD_INTERFACE:progsig_dependencies> $<INSTALL_INTERFACE:progsig::libraries>)
# The installed C++ headers. They include only each other and the standard library, which tests/install.sh checks.
set(public_headers
  core/assay core/errors core/execution_context core/format core/input_source core/matrix core/results core/table core/types
  learn/scorer learn/signature io/assay_options io/model_file io/output results/summary cohort/load_assay
  study/jobs/predict run/job)
list(TRANSFORM public_headers REPLACE "^(.+)$" "src/\\1.hpp")
target_sources(progsig_library PUBLIC FILE_SET HEADERS BASE_DIRS src FILES ${public_headers})
foreach(layer ${library_layers})
  progsig_list_sources(sources src/${layer})
  add_library(progsig_${layer} OBJECT ${sources})
  target_link_libraries(progsig_${layer} PRIVATE progsig_dependencies)
  target_compile_options(progsig_${layer} PRIVATE $<$<AND:$<CONFIG:Release>,$<IN_LIST:${layer},${numeric_layers}>>:-O3>)
  target_sources(progsig_library PRIVATE $<TARGET_OBJECTS:progsig_${layer}>)
endforeach()
# A fused multiply-add could decide a near tie between two splits, and the trees would then differ between processors.
file(GLOB tree_sources src/learn/trees/*.cpp)
set_property(SOURCE ${tree_sources} PROPERTY COMPILE_OPTIONS -ffp-contract=off)
# TBB's templates share memory with its prebuilt library, in an order that ThreadSanitizer cannot observe.
set_property(SOURCE src/core/parallel.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)

progsig_list_sources(sources src/cli)
add_library(progsig_cli STATIC ${sources})
target_link_libraries(progsig_cli PUBLIC progsig_library)
target_compile_options(progsig_cli PUBLIC $<$<CONFIG:Release>:-O1>)

# The C API. It contains its C++ runtime and exports only progsig_*, so a host with any other runtime can load it.
progsig_list_sources(sources src/api)
add_library(progsig_c SHARED ${sources})
target_sources(progsig_c PUBLIC FILE_SET HEADERS BASE_DIRS src/api FILES src/api/progsig.h)
target_link_libraries(progsig_c PRIVATE progsig_cli)
set(version_script ${PROJECT_SOURCE_DIR}/src/api/exports.map)
# nodelete: TBB's worker threads outlive a dlclose().
target_link_options(progsig_c PRIVATE LINKER:--version-script=${version_script} LINKER:-z,nodelete)
set_target_properties(progsig_c PROPERTIES LINK_DEPENDS ${version_script})

if(PROGSIG_PROGRAM)
  find_package(CLI11 REQUIRED)
  progsig_list_sources(sources src/app)
  add_executable(progsig ${sources})
  target_link_libraries(progsig PRIVATE progsig_cli CLI11::CLI11)
  if(PROGSIG_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
  endif()
endif()

include(cmake/install.cmake)
