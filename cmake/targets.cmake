find_package(fmt REQUIRED)

# Settings that every target of the project shares.
function(ogive_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
                        UNITY_BUILD ${OGIVE_UNITY} UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(${OGIVE_SKIPPED_TARGETS})")
  # The newest <fmt/core.h> declares fmt::format only if asked to.
  if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  # Without contraction, scalar code gives the same bits whether or not the CPU fuses multiply-add.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off
                         -fno-math-errno -fno-semantic-interposition
                         $<$<BOOL:${OGIVE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# A library that others know as ogive::`name`, whether it is installed or a subdirectory.
function(ogive_library target name)
  add_library(${target} ${ARGN})
  add_library(ogive::${name} ALIAS ${target})
  ogive_configure(${target})
  # Before 1.0, each minor version may break the binary interface. With no symbol to tell them
  # apart, static and shared builds compile the same objects.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} DEFINE_SYMBOL ""
                        VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()

# Sets `variable` to the sources in the given folders, so that a new file needs no line here.
function(ogive_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(NORMAL_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    # Highway includes a kernel's source again for each instruction set, so those stay apart.
    if(NOT folder STREQUAL kernels)
      string(MAKE_C_IDENTIFIER ${folder} unit)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The kernels are built for AVX-512, AVX2, NEON and the baseline. Other x86 sets add build time and
# no speed, and vectors of run-time size cannot be held in arrays.
set(OGIVE_SKIPPED_TARGETS
    "HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
