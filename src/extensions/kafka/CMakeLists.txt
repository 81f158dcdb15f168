# The library for pipelines, which is built on librdkafka. Its only interface to the engine is
# engine/pipelines/kafka_library.h.
find_path(RDKAFKA_INCLUDE_DIR librdkafka/rdkafka.h REQUIRED)
find_library(RDKAFKA_LIBRARY rdkafka REQUIRED)

file(GLOB kafka_sources CONFIGURE_DEPENDS *.cc)
add_library(bennu_kafka SHARED ${kafka_sources})
bennu_compile_by_folder(bennu_kafka)
add_library(bennu::kafka ALIAS bennu_kafka)
set_target_properties(bennu_kafka PROPERTIES
  EXPORT_NAME kafka VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(bennu_kafka PRIVATE ../..)
target_include_directories(bennu_kafka SYSTEM PRIVATE ${RDKAFKA_INCLUDE_DIR})
target_link_libraries(bennu_kafka PUBLIC bennu::files PRIVATE bennu_warnings fmt::fmt ${RDKAFKA_LIBRARY})
target_link_options(bennu_kafka PRIVATE ${library_link_options})
