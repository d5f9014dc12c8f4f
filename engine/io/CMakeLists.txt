find_package(FastFloat REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc data)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

# Everything between files and the solver library.
ogive_sources(sources ../table ../io ../workflow ../report)
add_library(ogive_io ${sources})
add_library(ogive::io ALIAS ogive_io)
ogive_configure(ogive_io)
set_target_properties(ogive_io PROPERTIES EXPORT_NAME io)
target_link_libraries(ogive_io PUBLIC ogive::ogive
                      PRIVATE Boost::headers FastFloat::fast_float fmt::fmt ICU::uc ICU::data
                              LibArchive::LibArchive nlohmann_json::nlohmann_json ZLIB::ZLIB)
