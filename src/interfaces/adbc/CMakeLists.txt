# The ADBC driver. It sees the engine through the public API only, and exports only its entry point.
find_package(Arrow CONFIG REQUIRED)
find_path(ADBC_INCLUDE_DIR arrow-adbc/adbc.h REQUIRED)

file(GLOB adbc_sources CONFIGURE_DEPENDS *.cc)
add_library(adbc_driver_bennu SHARED ${adbc_sources})
bennu_compile_by_folder(adbc_driver_bennu)
target_include_directories(adbc_driver_bennu PRIVATE ../..)
target_include_directories(adbc_driver_bennu SYSTEM PRIVATE ${ADBC_INCLUDE_DIR})
target_link_libraries(adbc_driver_bennu
  PRIVATE bennu::files bennu_warnings absl::strings Arrow::arrow_shared nlohmann_json::nlohmann_json)
target_link_options(adbc_driver_bennu PRIVATE
  ${shared_link_options} LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
