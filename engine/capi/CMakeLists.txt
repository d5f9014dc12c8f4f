ogive_sources(sources .)
ogive_library(ogive_c c ${sources})
# Its users write C, so they are not asked for C++20.
set_target_properties(ogive_c PROPERTIES INTERFACE_COMPILE_FEATURES "")
target_include_directories(ogive_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/include>)
target_compile_definitions(ogive_c PRIVATE OGIVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ogive_c PRIVATE ogive::io fmt::fmt)
