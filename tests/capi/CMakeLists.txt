# Written in C, and compiled as strict C99.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(capi_tests ${sources})
set_target_properties(capi_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(capi_tests PRIVATE -O1 -Wall -Wextra -Wstrict-prototypes -pedantic-errors
                       $<$<BOOL:${OGIVE_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(capi_tests PRIVATE ogive::c m)
add_test(NAME capi COMMAND capi_tests)
