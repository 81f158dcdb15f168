# The library for CSV, Parquet and buckets, which is built on Arrow and the AWS SDK. Its only
# interfaces to the engine are storage/parquet/file_library.h and storage/bucket/object_store.h.
find_package(Arrow CONFIG REQUIRED)
find_package(AWSSDK CONFIG REQUIRED COMPONENTS s3)
find_package(Iconv REQUIRED)
find_package(Parquet CONFIG REQUIRED)

file(GLOB files_sources CONFIGURE_DEPENDS *.cc ../s3/*.cc)
add_library(bennu_files SHARED ${files_sources})
bennu_compile_by_folder(bennu_files)
add_library(bennu::files ALIAS bennu_files)
set_target_properties(bennu_files PROPERTIES
  EXPORT_NAME files VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(bennu_files PRIVATE ../..)
target_include_directories(bennu_files SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(bennu_files
  PUBLIC bennu::bennu
  PRIVATE bennu_warnings absl::strings absl::time Arrow::arrow_shared aws-cpp-sdk-core
          aws-cpp-sdk-s3 Iconv::Iconv nlohmann_json::nlohmann_json OpenSSL::Crypto
          Parquet::parquet_shared)
target_link_options(bennu_files PRIVATE ${library_link_options})
