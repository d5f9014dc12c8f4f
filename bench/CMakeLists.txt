find_package(benchmark REQUIRED)
find_package(hwy REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)

add_executable(kernel_bench kernels.cpp plain_read.cpp)
ogive_configure(kernel_bench)
target_link_libraries(kernel_bench PRIVATE ogive::ogive benchmark::benchmark hwy::hwy
                      PkgConfig::openblas)

add_library(spans MODULE spans.cpp)
ogive_configure(spans)
target_link_libraries(spans PRIVATE ogive::ogive)
