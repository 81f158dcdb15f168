find_package(benchmark CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)

# harness/ measures and scores, peers/ wraps the other engines, and each workload has a folder.
file(GLOB bench_sources CONFIGURE_DEPENDS harness/*.cc peers/*.cc web_metrics/*.cc
     device_tracks/*.cc order_history/*.cc order_tiers/*.cc data_model/*.cc endurance/*.cc
     transactions/*.cc report_suites/*.cc cliffs/*.cc buckets/*.cc search/*.cc pipelines/*.cc)
add_executable(bennu_bench main.cc ${bench_sources})
bennu_compile_by_folder(bennu_bench)
target_include_directories(bennu_bench PRIVATE .)
target_link_libraries(bennu_bench PRIVATE
  bennu::kafka bennu_test_kafka bennu_test_store bennu_warnings benchmark::benchmark CLI11::CLI11 fmt::fmt
  RocksDB::rocksdb-shared SQLite3::SQLite3 Threads::Threads)
add_dependencies(bennu_bench bennu_shell)
target_compile_definitions(bennu_bench PRIVATE BENNU_SHELL="$<TARGET_FILE:bennu_shell>")

# Checks that the engines agree, and nothing about time. Needs duckdb on PATH.
add_test(NAME bench.smoke COMMAND bennu_bench --rows=20000 --check)
set_tests_properties(bench.smoke PROPERTIES TIMEOUT 600)
