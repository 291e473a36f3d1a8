# Defines get_version() and get_build_id() (core/version.hpp). The build ID is the SHA-256 of the sources, the assets, the
# CMake files, the compiler, its flags and the libraries' versions.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE names RELATIVE ${ROOT} ${ROOT}/src/* ${ROOT}/assets/* ${ROOT}/cmake/*)
  file(READ ${TOOLCHAIN} description)
  foreach(name CMakeLists.txt ${names})
    file(SHA256 ${ROOT}/${name} checksum)
    string(APPEND description "${name} ${checksum}\n")
  endforeach()
  string(SHA256 build_id "${description}")
  file(WRITE ${OUTPUT} "#include \"core/version.hpp\"\n"
    "std::string_view progsig::get_version() { return \"${VERSION}\"; }\n"
    "std::string_view progsig::get_build_id() { return \"${build_id}\"; }\n")
else()
  set(description "${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS}")
  foreach(module ${PROGSIG_MODULES})
    string(APPEND description " ${progsig_modules_${module}_VERSION}")
  endforeach()
  set(toolchain_file ${PROJECT_BINARY_DIR}/toolchain.txt)
  file(CONFIGURE OUTPUT ${toolchain_file} CONTENT "${description}\n")
  file(GLOB_RECURSE hashed_files CONFIGURE_DEPENDS src/* assets/* cmake/*)
  set(PROGSIG_VERSION_SOURCE ${PROJECT_BINARY_DIR}/version.cpp)
  add_custom_command(OUTPUT ${PROGSIG_VERSION_SOURCE} DEPENDS CMakeLists.txt ${hashed_files} ${toolchain_file}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DTOOLCHAIN=${toolchain_file} -DVERSION=${PROJECT_VERSION}
      -DOUTPUT=${PROGSIG_VERSION_SOURCE} -P ${CMAKE_CURRENT_LIST_FILE})
  set_source_files_properties(${PROGSIG_VERSION_SOURCE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
