cmake_minimum_required(VERSION 3.25)
project(bennu VERSION 0.1.0 DESCRIPTION "Apache Phoenix's SQL, embedded, on RocksDB" LANGUAGES C CXX)

option(BENNU_DEVELOPER "Build tests, examples and benchmarks, with warnings as errors"
       ${PROJECT_IS_TOP_LEVEL})
option(BENNU_PYTHON "Build the Python package, which takes nanobind" ${BENNU_DEVELOPER})
option(BENNU_FUZZ "Build the fuzzers, which takes Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(absl CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(re2 CONFIG REQUIRED)
find_package(RocksDB CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(utf8proc CONFIG REQUIRED)
find_path(STEMMER_INCLUDE_DIR libstemmer.h REQUIRED)
find_library(STEMMER_LIBRARY stemmer REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
include(cmake/Grammar.cmake)
include(cmake/Units.cmake)

# Linked privately by every target of our own.
add_library(bennu_warnings INTERFACE)
target_compile_options(bennu_warnings INTERFACE
  -Wall -Wextra -Wshadow=local -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
  -Wnon-virtual-dtor $<$<BOOL:${BENNU_DEVELOPER}>:-Werror>)

# The folders of libbennu, lowest first. A folder includes only those before it, which
# scripts/check-layers enforces. docs/internals/architecture.md says what each one does.
set(layers
  base/common base/types base/search base/functions base/functions/postgres base/expr base/schema
  base/arrow storage/codec storage/bucket storage/kv storage/catalog storage/statistics storage/columnar
  storage/parquet storage/files storage/locks storage/table storage/constraints storage/write_set
  storage/scan storage/search storage/index storage/txn storage/dml storage/tiers storage/integrity
  sql/parser sql/logical sql/introspection sql/binder sql/optimizer sql/physical sql/planner
  execution/pipeline execution/scan execution/aggregate execution/join execution/sort
  execution/window execution/write execution/copy execution/suppliers execution/executor
  engine/monitoring engine/database engine/statement engine/ddl engine/admin engine/pipelines
  engine/commands interfaces/client)
list(TRANSFORM layers REPLACE "(.+)" "src/\\1/*.cc" OUTPUT_VARIABLE layer_patterns)
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS ${layer_patterns})

# An archive, so that tests can reach what the shared library hides.
add_library(bennu_engine STATIC ${engine_sources})
bennu_compile_by_folder(bennu_engine)
target_include_directories(bennu_engine PUBLIC include src)
target_include_directories(bennu_engine SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR} PRIVATE ${STEMMER_INCLUDE_DIR})
# Lets `#pragma omp simd` mark the loops that must vectorise. No OpenMP library is involved.
target_compile_options(bennu_engine PUBLIC -fopenmp-simd)
# Lets the exported functions, such as the getters, inline one another.
target_compile_options(bennu_engine PRIVATE -fno-semantic-interposition)
set_source_files_properties(src/interfaces/client/database.cc PROPERTIES
  COMPILE_DEFINITIONS BENNU_VERSION="${PROJECT_VERSION}")
target_link_libraries(bennu_engine
  PUBLIC absl::cord absl::flat_hash_map absl::flat_hash_set absl::strings fmt::fmt Threads::Threads
  PRIVATE absl::crc32c absl::time bennu_grammar bennu_warnings ICU::uc nlohmann_json::nlohmann_json
          OpenSSL::Crypto re2::re2 RocksDB::rocksdb-shared utf8proc::utf8proc ${STEMMER_LIBRARY} ${CMAKE_DL_LIBS})

file(CONFIGURE OUTPUT library.cc CONTENT "")
add_library(bennu SHARED ${PROJECT_BINARY_DIR}/library.cc)
add_library(bennu::bennu ALIAS bennu)
set_target_properties(bennu PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(bennu PUBLIC cxx_std_20)
target_include_directories(bennu PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(bennu PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,bennu_engine>)
# The libraries have threads and exit handlers, so dlclose must not unmap them.
set(shared_link_options LINKER:--as-needed LINKER:-z,nodelete)
# Clang's sanitizers and libFuzzer define their functions in the program.
if(NOT BENNU_FUZZ)
  list(APPEND shared_link_options LINKER:--no-undefined)
endif()
set(library_link_options ${shared_link_options}
                         LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(bennu PRIVATE ${library_link_options})

add_subdirectory(src/extensions/arrow)
add_subdirectory(src/extensions/kafka)
add_subdirectory(src/interfaces/adbc)
add_subdirectory(src/interfaces/server)
add_subdirectory(src/interfaces/shell)
include(cmake/Install.cmake)
if(BENNU_PYTHON)
  add_subdirectory(src/interfaces/python)
endif()

# GCC 15's dead store elimination can drop a store that a destructor makes while an exception is
# propagating. Appending.LeavesOutOnlyTheRowThatDoesNotFit fails without this option.
foreach(target bennu_engine bennu_files bennu_kafka bennu_server bennu_shell adbc_driver_bennu bennu_python)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-dse>)
  endif()
endforeach()

if(BENNU_DEVELOPER OR BENNU_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

if(BENNU_DEVELOPER)
  # The peer of the benchmarks, and the oracle of some tests.
  find_package(SQLite3 REQUIRED)
  if(NOT TARGET SQLite3::SQLite3)  # Older CMake has only the other name.
    add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
  endif()

  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
