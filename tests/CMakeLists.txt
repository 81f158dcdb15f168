find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

string(REGEX MATCH "-fsanitize" has_sanitizer "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")

# Seconds after which a test counts as hung.
if(has_sanitizer)
  set(test_timeout 900)
else()
  set(test_timeout 300)
endif()

# For tests and their tools alike. Whoever links it links the engine too, in either form.
add_library(bennu_test_system STATIC
  support/child_process.cc support/scan_counts.cc support/temporary_directory.cc)
target_include_directories(bennu_test_system PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ../include)
target_link_libraries(bennu_test_system PRIVATE bennu_warnings)

# The way to the S3 server that buckets/with-store starts. The benchmarks use it too.
add_library(bennu_test_store STATIC support/store_proxy.cc)
target_include_directories(bennu_test_store PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bennu_test_store PRIVATE bennu_warnings fmt::fmt re2::re2 Threads::Threads)
target_compile_options(bennu_test_store PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)

# Assertions on the public API, with the engine in either form too.
add_library(bennu_test_assertions STATIC support/result_text.cc support/sql_errors.cc)
target_link_libraries(bennu_test_assertions
  PUBLIC bennu_test_system fmt::fmt GTest::gmock
  PRIVATE bennu_warnings)

# Fixtures, on the shared library.
add_library(bennu_test_support STATIC
  support/database_test.cc support/query_generator.cc support/sealed_test.cc
  support/twin_tables.cc support/twin_trial.cc support/waiting_statement.cc)
target_link_libraries(bennu_test_support
  PUBLIC bennu::bennu bennu_test_assertions
  PRIVATE bennu_warnings)

bennu_compile_by_folder(bennu_test_system bennu_test_assertions bennu_test_support)

# A GoogleTest program made of the files that match a list of `patterns`, if there are any.
# The remaining arguments are the libraries that it links.
function(bennu_add_tests name patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  bennu_compile_by_folder(${name})
  # Assertions are slow to optimise, and the time goes to the engine.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${ARGN} bennu_warnings GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT ${test_timeout})
endfunction()

# The engine's parts, from inside.
bennu_add_tests(bennu_unit_tests "base/unit/*.cc;storage/unit/*.cc" bennu_test_assertions bennu_engine)

# The public API. Some of its tests need a second process, or a library to load.
add_executable(bennu_test_writer support/child/writer.cc)
target_link_libraries(bennu_test_writer PRIVATE bennu::bennu bennu_warnings)
add_executable(bennu_test_guest support/child/guest.cc)
target_link_libraries(bennu_test_guest PRIVATE bennu::bennu bennu_warnings)
add_library(bennu_test_functions MODULE support/child/functions.cc)
target_include_directories(bennu_test_functions PRIVATE ../include)
target_link_libraries(bennu_test_functions PRIVATE bennu_warnings)
set(api_tests storage/*.cc sql/*.cc execution/*.cc engine/*.cc interfaces/client/*.cc)
bennu_add_tests(bennu_api_tests "${api_tests}" bennu_test_support RocksDB::rocksdb-shared
                SQLite3::SQLite3)
add_dependencies(bennu_api_tests bennu_test_functions bennu_test_guest bennu_test_writer bennu_shell)
target_compile_definitions(bennu_api_tests PRIVATE
  BENNU_FUNCTIONS="$<TARGET_FILE:bennu_test_functions>" BENNU_GUEST="$<TARGET_FILE:bennu_test_guest>"
  BENNU_WRITER="$<TARGET_FILE:bennu_test_writer>" BENNU_SHELL="$<TARGET_FILE:bennu_shell>")

# Parquet and CSV, through the public API too. DuckDB's shell is the other program that reads and writes.
find_program(DUCKDB duckdb REQUIRED)
bennu_add_tests(bennu_files_tests extensions/arrow/*.cc bennu_test_support bennu::files SQLite3::SQLite3)
add_dependencies(bennu_files_tests bennu_shell)
target_compile_definitions(bennu_files_tests PRIVATE
  BENNU_DUCKDB="${DUCKDB}" BENNU_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files"
  BENNU_SHELL="$<TARGET_FILE:bennu_shell>")

# The ADBC driver, which ADBC's driver manager loads.
find_library(ADBC_MANAGER adbc_driver_manager REQUIRED)
bennu_add_tests(bennu_adbc_tests interfaces/adbc/*.cc bennu_test_support ${ADBC_MANAGER})
add_dependencies(bennu_adbc_tests adbc_driver_bennu)
target_compile_definitions(bennu_adbc_tests PRIVATE BENNU_DRIVER="$<TARGET_FILE:adbc_driver_bennu>")

# Crashes, faults of the disk, damage and backups.
add_executable(bennu_test_faulty faults/child/main.cc faults/child/faults.cc faults/child/synced_state.cc)
set_target_properties(bennu_test_faulty PROPERTIES ENABLE_EXPORTS ON)
target_include_directories(bennu_test_faulty PRIVATE .)
target_link_libraries(bennu_test_faulty PRIVATE bennu::files bennu_warnings)
add_library(bennu_test_workload STATIC faults/crash_series.cc faults/faulty_run.cc faults/workload.cc)
target_link_libraries(bennu_test_workload PUBLIC bennu::files bennu_test_assertions PRIVATE bennu_warnings)
target_compile_definitions(bennu_test_workload PUBLIC BENNU_FAULTY="$<TARGET_FILE:bennu_test_faulty>")
add_dependencies(bennu_test_workload bennu_test_faulty)
bennu_add_tests(bennu_fault_tests faults/*_test.cc bennu_test_support bennu_test_workload)
target_compile_definitions(bennu_fault_tests PRIVATE
  BENNU_DUCKDB="${DUCKDB}" BENNU_FORMATS="${CMAKE_CURRENT_SOURCE_DIR}/formats")

# Databases and files in a bucket.
add_executable(bennu_test_racer buckets/child/racer.cc)
target_link_libraries(bennu_test_racer PRIVATE bennu::files bennu_warnings)
bennu_add_tests(bennu_bucket_tests buckets/*.cc bennu_test_support bennu_test_store bennu_test_workload)
add_dependencies(bennu_bucket_tests bennu_shell bennu_test_racer)
target_compile_definitions(bennu_bucket_tests PRIVATE
  BENNU_RACER="$<TARGET_FILE:bennu_test_racer>" BENNU_SHELL="$<TARGET_FILE:bennu_shell>")

# The server, through libpq and through a bare socket.
find_package(PostgreSQL REQUIRED)
find_program(OPENSSL openssl REQUIRED)
bennu_add_tests(bennu_server_tests interfaces/server/*.cc bennu_test_support bennu_test_store
                bennu::server bennu::files PostgreSQL::PostgreSQL)
add_dependencies(bennu_server_tests bennu_server_command)
target_compile_definitions(bennu_server_tests PRIVATE
  BENNU_OPENSSL="${OPENSSL}" BENNU_SERVER="$<TARGET_FILE:bennu_server_command>")

# Pipelines, on librdkafka's mock cluster. The benchmarks use that too.
add_library(bennu_test_kafka STATIC support/kafka_cluster.cc)
target_include_directories(bennu_test_kafka PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bennu_test_kafka PUBLIC ${RDKAFKA_LIBRARY} PRIVATE bennu_warnings)
add_executable(bennu_test_consumer pipelines/child/consumer.cc)
target_link_libraries(bennu_test_consumer PRIVATE bennu::kafka bennu_warnings)
bennu_add_tests(bennu_pipeline_tests pipelines/*.cc bennu_test_support bennu_test_kafka bennu_test_store
                bennu::kafka OpenSSL::SSL)
add_dependencies(bennu_pipeline_tests bennu_test_consumer)
target_compile_definitions(bennu_pipeline_tests PRIVATE
  BENNU_CONSUMER="$<TARGET_FILE:bennu_test_consumer>" BENNU_OPENSSL="${OPENSSL}")
target_compile_options(bennu_pipeline_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)

# The vectorised loops again, on the instruction sets that this processor would not choose.
foreach(level portable avx2)
  add_test(NAME simd/${level}/unit COMMAND bennu_unit_tests --gtest_filter=PackedIntegers.*)
  add_test(NAME simd/${level}/api
           COMMAND bennu_api_tests --gtest_filter=Executor.*:*EveryEncoding:*OfWholeBatches)
  set_tests_properties(simd/${level}/unit simd/${level}/api PROPERTIES
    ENVIRONMENT BENNU_SIMD=${level} TIMEOUT ${test_timeout})
endforeach()

# The shell, run as a user runs it.
bennu_add_tests(bennu_shell_tests interfaces/shell/*.cc bennu_test_system bennu::bennu fmt::fmt util)
add_dependencies(bennu_shell_tests bennu_shell)
target_compile_definitions(bennu_shell_tests PRIVATE BENNU_SHELL="$<TARGET_FILE:bennu_shell>")

# The SQL cases, their runner, and the runner's own tests.
add_library(bennu_slt_runner STATIC
  slt/corpus.cc slt/library_client.cc slt/reader.cc slt/row_comparison.cc slt/runner.cc slt/server_client.cc)
target_link_libraries(bennu_slt_runner
  PUBLIC bennu::files bennu_test_system fmt::fmt
  PRIVATE absl::strings bennu::server bennu_test_store bennu_warnings OpenSSL::Crypto
          PostgreSQL::PostgreSQL re2::re2)
bennu_compile_by_folder(bennu_slt_runner)
add_executable(bennu_slt slt/main.cc)
target_link_libraries(bennu_slt PRIVATE bennu_slt_runner bennu_warnings)
bennu_add_tests(bennu_slt_tests slt/*_test.cc bennu_slt_runner)

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cases/*.slt)
foreach(case IN LISTS cases)
  add_test(NAME ${case} COMMAND bennu_slt tests/${case} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${case} PROPERTIES TIMEOUT ${test_timeout})
endforeach()

# All of them again, with every table sealed in chunks of a few rows.
list(TRANSFORM cases PREPEND tests/)
add_test(NAME cases/sealed COMMAND bennu_slt --sealed ${cases} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(cases/sealed PROPERTIES TIMEOUT ${test_timeout})

# All of them again, in a bucket.
add_test(NAME cases/bucket COMMAND bennu_slt --bucket ${cases} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(cases/bucket PROPERTIES TIMEOUT ${test_timeout})

# The core ones again, through the server.
list(FILTER cases INCLUDE REGEX /core/)
add_test(NAME cases/server COMMAND bennu_slt --server ${cases} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(cases/server PROPERTIES TIMEOUT ${test_timeout})

# The function reference is what the registry says.
add_executable(bennu_reference reference/main.cc)
target_link_libraries(bennu_reference PRIVATE bennu_engine bennu_warnings)
add_test(NAME docs/functions
         COMMAND sh -c "$<TARGET_FILE:bennu_reference> | diff - docs/reference/functions.md"
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# The database of each format.
file(GLOB formats CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} formats/[0-9]*)
foreach(format IN LISTS formats)
  add_test(NAME ${format} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/formats/check ${PROJECT_BINARY_DIR}
                                  ${CMAKE_CURRENT_SOURCE_DIR}/${format})
endforeach()

# The examples in the manual.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*/*.md ${PROJECT_SOURCE_DIR}/README.md)
add_custom_command(OUTPUT manual.cc DEPENDS docs/extract-program ${pages}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/extract-program ${pages} > manual.cc)
add_executable(bennu_manual ${CMAKE_CURRENT_BINARY_DIR}/manual.cc)
target_link_libraries(bennu_manual PRIVATE bennu::files bennu::server)
foreach(page IN LISTS pages)
  file(STRINGS ${page} blocks REGEX "^```(sql|bash|cpp)$")
  cmake_path(GET page FILENAME name)
  if(blocks)
    add_test(NAME docs/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/run-page
             $<TARGET_FILE:bennu_shell> $<TARGET_FILE:bennu_manual> ${page})
  endif()
endforeach()

# check-hosts builds this for real. Here it is only compiled, so that the linters can see it.
add_library(bennu_test_host OBJECT EXCLUDE_FROM_ALL install/hosts/host.cc)
target_link_libraries(bennu_test_host PRIVATE bennu::files bennu_warnings RocksDB::rocksdb-shared)

# The installed tree. A library built with a sanitizer cannot be used by a program without one.
if(NOT has_sanitizer)
  add_test(NAME install/system_compiler
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check-install ${CMAKE_COMMAND}
                   ${CMAKE_CPACK_COMMAND} ${PROJECT_BINARY_DIR})
  set_tests_properties(install/system_compiler PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT ${test_timeout})
endif()
