# The installed package. Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ogive)
set(staging ${PROJECT_BINARY_DIR}/package)
if(APPLE)
  set(origin @loader_path)
else()
  set(origin $ORIGIN)
endif()

# Installs a library, with a CMake file and a pkg-config file of its own. REQUIRES lists the
# pkg-config packages that it always needs; a static library adds STATIC_REQUIRES and STATIC_FLAGS.
function(ogive_install target description)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "REQUIRES;STATIC_REQUIRES;STATIC_FLAGS")
  get_target_property(name ${target} EXPORT_NAME)
  install(TARGETS ${target} EXPORT ${name}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${name}-targets NAMESPACE ogive:: DESTINATION ${package_folder})
  set(requires ${arg_REQUIRES})
  if(BUILD_SHARED_LIBS)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin})
  else()
    list(APPEND requires ${arg_STATIC_REQUIRES})
    list(JOIN arg_STATIC_FLAGS " " static_flags)
  endif()
  list(JOIN requires ", " requires)
  file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  string(REPLACE _ - package ${target})
  configure_file(cmake/ogive.pc.in ${staging}/${package}.pc @ONLY)
  install(FILES ${staging}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# OpenMP, and what a C++ compiler links without being asked but a C compiler does not.
set(runtimes ${OpenMP_CXX_LIB_NAMES} ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtimes "" ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(TRANSFORM runtimes PREPEND -l)
ogive_install(ogive "${PROJECT_DESCRIPTION}" REQUIRES eigen3
              STATIC_REQUIRES fmt libhwy tbb STATIC_FLAGS ${runtimes})
install(DIRECTORY engine/include/ogive TYPE INCLUDE)

set(has_mpi OFF)
if(TARGET ogive_mpi)
  set(has_mpi ON)
  ogive_install(ogive_mpi "Ogive's ranks on MPI" REQUIRES ogive)
endif()
if(TARGET ogive_mpi_world)
  install(TARGETS ogive_mpi_world LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  set_property(TARGET ogive_mpi_world APPEND PROPERTY INSTALL_RPATH ${origin})
endif()

if(OGIVE_IO)
  ogive_install(ogive_io "Ogive's readers, model file and exports" REQUIRES ogive
                STATIC_REQUIRES icu-uc libarchive zlib)
  ogive_install(ogive_c "Ogive's C interface" STATIC_REQUIRES ogive-io)

  install(TARGETS ogive_cli)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET ogive_cli APPEND PROPERTY INSTALL_RPATH ${origin}/${libraries})
  endif()
endif()

configure_file(cmake/ogive-config.cmake.in ${staging}/ogive-config.cmake @ONLY)
write_basic_package_version_file(${staging}/ogive-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${staging}/ogive-config.cmake ${staging}/ogive-config-version.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)
