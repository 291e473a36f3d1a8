# Against an installed progsig: cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 4.4)
project(progsig_examples LANGUAGES C CXX)

find_package(progsig 0.1 REQUIRED)
add_executable(train_and_score train_and_score.cpp)
target_link_libraries(train_and_score PRIVATE progsig::progsig)

add_executable(score score.c)
target_link_libraries(score PRIVATE progsig::c)
set_target_properties(score PROPERTIES C_STANDARD 23)
