find_package(Boost REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(TBB REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The solver library links only what fitting needs.
ogive_sources(sources ${PROJECT_SOURCE_DIR}/kernels runtime data objectives solvers models)
ogive_library(ogive ogive ${sources})
# An object of its own, since bench/spans.cpp takes its place.
set_source_files_properties(runtime/executor.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(ogive PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(ogive SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(ogive PUBLIC Eigen3::Eigen
                      PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt hwy::hwy
                              OpenMP::OpenMP_CXX TBB::tbb)
# A host built with other flags aligns Eigen's storage differently. In a namespace of its own, the
# library's Eigen code can never be merged with the host's by the linker.
target_compile_definitions(ogive PRIVATE Eigen=OgiveEigen EIGEN_DONT_PARALLELIZE)

if(OGIVE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)  # The C++ bindings, which MPI 3 removed.
  find_package(MPI COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    add_subdirectory(mpi)
  endif()
endif()

if(OGIVE_IO)
  add_subdirectory(io)
  add_subdirectory(capi)
endif()
