# Each example is a test too: it exits with 1 unless it gets the answer that it expects.
foreach(example quick_start retry_transfers salted_index follow_changes time_travel user_functions
                mapped_view load_csv failover support_desk)
  add_executable(${example} ${example}.cc)
  target_link_libraries(${example} PRIVATE bennu::bennu bennu_warnings Threads::Threads)
  add_test(NAME examples/${example} COMMAND ${example})
endforeach()
target_link_libraries(load_csv PRIVATE bennu::files)
target_link_libraries(failover PRIVATE bennu::files)
target_link_libraries(support_desk PRIVATE bennu::kafka ${RDKAFKA_LIBRARY})
target_link_libraries(mapped_view PRIVATE RocksDB::rocksdb-shared)

add_test(NAME examples/web_metrics
         COMMAND ${PROJECT_SOURCE_DIR}/scripts/run-demo $<TARGET_FILE:bennu_shell>)
# This matches the answer to the last query. The shell stops at an error, so the others ran too.
set_tests_properties(examples/web_metrics PROPERTIES
  PASS_REGULAR_EXPRESSION "RANGE SCAN OVER WEB_STAT_BY_DOMAIN.*首页 +17200\n")

add_test(NAME examples/order_tiers
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/order_tiers/run $<TARGET_FILE:bennu_shell>)
