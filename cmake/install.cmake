# Two components: "library" (libraries, public headers, CMake and pkg-config files) and "program". No installed file names
# the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/progsig)
set_target_properties(progsig_library PROPERTIES EXPORT_NAME progsig)
target_compile_features(progsig_library INTERFACE cxx_std_23)
# Libraries outside the system's directories, as in a conda environment or a cluster's modules, are still found.
set_target_properties(progsig_c PROPERTIES EXPORT_NAME c INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS progsig_library progsig_c EXPORT progsigTargets
  FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/progsig)
install(TARGETS progsig_cli)
install(EXPORT progsigTargets NAMESPACE progsig:: DESTINATION ${config_directory})
write_basic_package_version_file(progsigConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/progsigConfig.cmake cmake/libraries.cmake ${PROJECT_BINARY_DIR}/progsigConfigVersion.cmake
  DESTINATION ${config_directory})

list(JOIN PROGSIG_MODULES " " required_modules)
cmake_path(GET SVM_LIBRARY PARENT_PATH svm_directory)
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/progsig.pc.in progsig.pc @ONLY)
configure_file(cmake/progsig_c.pc.in progsig_c.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/progsig.pc ${PROJECT_BINARY_DIR}/progsig_c.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PROGSIG_PROGRAM)
  return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set_target_properties(progsig PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS progsig)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY models DESTINATION ${CMAKE_INSTALL_DATADIR}/progsig)

function(progsig_install_manual format directory name)
  add_custom_command(TARGET progsig POST_BUILD COMMAND progsig manual ${format} -o manual.${format})
  install(FILES ${PROJECT_BINARY_DIR}/manual.${format} DESTINATION ${directory} RENAME ${name})
endfunction()
progsig_install_manual(man ${CMAKE_INSTALL_MANDIR}/man1 progsig.1)
progsig_install_manual(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions progsig)
progsig_install_manual(zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions _progsig)
progsig_install_manual(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d progsig.fish)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};progsig;program;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The progsig authors")
set(CPACK_PACKAGE_DESCRIPTION "Finds immune-related features in several tumour cohorts, builds and validates a
prognostic signature, and writes the figures and report of a paper.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-liberation, libcurl4")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
include(CPack)
