find_package(FastFloat REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc data)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

# Everything between files and the solver library.
ogive_sources(sources ../table ../io ../workflow ../report)
ogive_library(ogive_io io ${sources})
target_include_directories(ogive_io SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
# Libraries that are only headers are of no use to a program that links the installed package.
target_link_libraries(ogive_io PUBLIC ogive::ogive
                      PRIVATE $<BUILD_INTERFACE:Boost::headers>
                              $<BUILD_INTERFACE:FastFloat::fast_float> fmt::fmt ICU::uc ICU::data
                              LibArchive::LibArchive $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                              ZLIB::ZLIB)
