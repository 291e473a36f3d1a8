# Embeds every file under assets/ in the library (core/assets.hpp). The generated source lists each file's SHA-256,
# because ccache does not track the files that #embed reads.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE names RELATIVE ${DIRECTORY} ${DIRECTORY}/*)
  set(index 0)
  foreach(name ${names})
    file(SHA256 ${DIRECTORY}/${name} checksum)
    string(APPEND arrays "static_assert(true, \"${checksum}\");\n"
      "static const unsigned char asset_${index}[] = {\n#embed \"${DIRECTORY}/${name}\"\n};\n")
    string(APPEND entries "{\"${name}\", {reinterpret_cast<const char*>(asset_${index}), sizeof asset_${index}}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(WRITE ${OUTPUT} "#include \"core/assets.hpp\"\n${arrays}std::span<const progsig::Asset> progsig::get_assets() {\n"
    "static const Asset all[] = {\n${entries}};\nreturn all;\n}\n")
else()
  file(GLOB_RECURSE asset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*)
  set(PROGSIG_ASSET_SOURCE ${PROJECT_BINARY_DIR}/embedded_assets.cpp)
  add_custom_command(OUTPUT ${PROGSIG_ASSET_SOURCE} DEPENDS ${asset_files} ${CMAKE_CURRENT_LIST_FILE}
    COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${PROJECT_SOURCE_DIR}/assets -DOUTPUT=${PROGSIG_ASSET_SOURCE} -P ${CMAKE_CURRENT_LIST_FILE})
  set_source_files_properties(${PROGSIG_ASSET_SOURCE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
