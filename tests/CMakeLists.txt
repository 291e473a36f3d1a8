find_package(GTest REQUIRED)
include(GoogleTest)

# The tests spend their time in the library, so their own code is built for a quick compile.
add_compile_options(-O0)

progsig_list_sources(sources support)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC progsig_library GTest::gmock_main)
set_property(SOURCE support/program.cpp PROPERTY COMPILE_DEFINITIONS
  PROGSIG_PROGRAM="$<TARGET_FILE:progsig>" PROGSIG_SOURCE="${PROJECT_SOURCE_DIR}")

foreach(layer ${library_layers} cli api)
  progsig_list_sources(sources ${layer})
  if(sources)
    add_executable(test_${layer} ${sources})
    target_link_libraries(test_${layer} PRIVATE test_support)
    gtest_discover_tests(test_${layer} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endforeach()
# The snippets of CONTRIBUTING.md that are whole files, for cli/contributing_test.cpp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../CONTRIBUTING.md)
file(READ ../CONTRIBUTING.md guide)
while(guide MATCHES "```cpp\n(#include[^`]*)```(.*)")
  string(APPEND snippets "${CMAKE_MATCH_1}")
  set(guide "${CMAKE_MATCH_2}")
endwhile()
file(CONFIGURE OUTPUT snippets.cpp CONTENT "${snippets}" @ONLY)
target_sources(test_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
add_dependencies(test_cli progsig)
add_dependencies(test_run progsig)
target_link_libraries(test_api PRIVATE progsig_c)
add_dependencies(test_api progsig progsig_library_verify_interface_header_sets)
add_test(NAME CApi.HeaderCompilesAsC99 COMMAND ${CMAKE_CXX_COMPILER} -x c -std=c99 -Wall -Wextra -pedantic-errors -Werror
  -fsyntax-only ${PROJECT_SOURCE_DIR}/src/api/progsig.h)
add_test(NAME Install.BinariesNeedNoSharedCxxRuntimeAndExportOnlyCApi
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/api/symbols.sh $<TARGET_FILE:progsig_c> $<TARGET_FILE:progsig>)
add_test(NAME Install.RelocatedTreeRunsProgramAndExample COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR})
