# find_package(progsig) defines the targets progsig::progsig (C++) and progsig::c (the C API).
include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/progsigTargets.cmake)
