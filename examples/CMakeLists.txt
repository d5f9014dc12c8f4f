# Builds on its own against an installed Ogive:
#     cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
project(ogive_examples C CXX)

if(NOT TARGET ogive::ogive)
  find_package(ogive 0.1 REQUIRED OPTIONAL_COMPONENTS mpi)
endif()

add_executable(fit fit.cpp)
target_link_libraries(fit PRIVATE ogive::ogive)

add_executable(own_objective own_objective.cpp)
target_link_libraries(own_objective PRIVATE ogive::ogive)

if(TARGET ogive::c)
  add_executable(fit_c fit.c)
  target_link_libraries(fit_c PRIVATE ogive::c)
endif()

if(TARGET ogive::mpi)
  add_executable(fit_on_ranks fit_on_ranks.cpp)
  target_link_libraries(fit_on_ranks PRIVATE ogive::mpi)
endif()
