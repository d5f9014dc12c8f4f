ogive_library(ogive_mpi mpi mpi_ranks.cpp)
target_link_libraries(ogive_mpi PUBLIC ogive::ogive MPI::MPI_CXX)

if(OGIVE_IO)
  add_library(ogive_mpi_world MODULE world.cpp)
  ogive_configure(ogive_mpi_world)
  set_target_properties(ogive_mpi_world PROPERTIES PREFIX "" OUTPUT_NAME ogive-mpi SUFFIX .so
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(ogive_mpi_world PRIVATE ogive::mpi)
endif()
