# The libraries that progsig links. This file is installed too, since a user of the static library needs them.
set(PROGSIG_MODULES cairo fontconfig libarchive libcrypto libcurl libhwy libhwy-contrib openblas pugixml tbb)
find_package(PkgConfig REQUIRED)
pkg_check_modules(progsig_modules REQUIRED IMPORTED_TARGET ${PROGSIG_MODULES})
find_library(SVM_LIBRARY svm REQUIRED)
if(NOT TARGET progsig::libraries)
  add_library(progsig::libraries INTERFACE IMPORTED)
  target_link_libraries(progsig::libraries INTERFACE PkgConfig::progsig_modules ${SVM_LIBRARY})
endif()
