find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

ogive_sources(sources native)
nanobind_add_module(ogive_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
ogive_configure(ogive_python)
target_compile_definitions(ogive_python PRIVATE OGIVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ogive_python PRIVATE ogive::io fmt::fmt nlohmann_json::nlohmann_json)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # The engine's symbols stay inside the module, whatever else the process has loaded.
  target_link_options(ogive_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

# With this folder on PYTHONPATH, the package imports from the build tree.
set(package ${CMAKE_CURRENT_BINARY_DIR}/ogive)
set_target_properties(ogive_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ogive ogive/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/ogive/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS ogive_python LIBRARY DESTINATION ogive COMPONENT python)
  install(TARGETS ogive_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
