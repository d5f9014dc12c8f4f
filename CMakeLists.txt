cmake_minimum_required(VERSION 3.22)
project(ogive VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A parallel training engine for regression and Bayes classifiers")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(OGIVE_IO "Build the readers, the model file and the command line" ON)
option(OGIVE_TESTS "Build the tests" OFF)
option(OGIVE_BENCHMARKS "Build the benchmarks" OFF)
option(OGIVE_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

include(cmake/targets.cmake)

add_subdirectory(engine)
if(OGIVE_IO)
  add_subdirectory(cli)
endif()
if(OGIVE_BENCHMARKS AND EXISTS ${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt)
  add_subdirectory(bench)
endif()
if(OGIVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
