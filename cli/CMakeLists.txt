find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

ogive_sources(sources .)
add_executable(ogive_cli ${sources})
ogive_configure(ogive_cli)
set_target_properties(ogive_cli PROPERTIES OUTPUT_NAME ogive
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(ogive_cli PRIVATE OGIVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ogive_cli PRIVATE ogive::io CLI11::CLI11 fmt::fmt Threads::Threads
                      ${CMAKE_DL_LIBS})
# MPI is in a module beside the libraries, which is loaded only under mpirun.
include(GNUInstallDirs)
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(world.cpp PROPERTIES COMPILE_DEFINITIONS OGIVE_LIBRARIES="${libraries}")
if(TARGET ogive_mpi_world)
  add_dependencies(ogive_cli ogive_mpi_world)
endif()
# Parsing flags takes no time, but optimising CLI11 takes much.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O1)
