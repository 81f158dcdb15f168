# The library for CSV and Parquet, which is built on Arrow. Its only interface to the engine is
# storage/parquet/file_library.h.
find_package(Arrow CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(Parquet CONFIG REQUIRED)

file(GLOB files_sources CONFIGURE_DEPENDS *.cc)
add_library(bennu_files SHARED ${files_sources})
bennu_compile_by_folder(bennu_files)
add_library(bennu::files ALIAS bennu_files)
set_target_properties(bennu_files PROPERTIES
  EXPORT_NAME files VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(bennu_files PRIVATE ../..)
target_include_directories(bennu_files SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(bennu_files
  PUBLIC bennu::bennu
  PRIVATE bennu_warnings absl::strings absl::time Arrow::arrow_shared Iconv::Iconv
          nlohmann_json::nlohmann_json Parquet::parquet_shared)
target_link_options(bennu_files PRIVATE ${library_link_options})
