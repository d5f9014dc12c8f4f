# One libFuzzer program for each parser. They need the preset `fuzz`; scripts/fuzz runs them.
add_library(fuzz_harness OBJECT harness.cpp)
ogive_configure(fuzz_harness)
target_link_libraries(fuzz_harness PUBLIC ogive::io fmt::fmt)

add_custom_target(fuzzers)
foreach(parser table libsvm model shards checkpoint)
  add_executable(${parser}_fuzzer ${parser}_fuzzer.cpp)
  ogive_configure(${parser}_fuzzer)
  target_link_libraries(${parser}_fuzzer PRIVATE fuzz_harness)
  target_link_options(${parser}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${parser}_fuzzer)
endforeach()
target_sources(model_fuzzer PRIVATE json_mutator.cpp)
