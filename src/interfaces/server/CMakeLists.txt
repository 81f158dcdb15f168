# Builds the server library and the `bennu-server` command. Both use only the engine's public API.
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
find_package(CLI11 CONFIG REQUIRED)

# The code that parses a client's bytes is a separate library, so it can be fuzzed without a socket.
add_library(bennu_protocol STATIC channel.cc errors.cc login.cc message.cc scram.cc users.cc)
target_include_directories(bennu_protocol PUBLIC ../.. ../../../include)
target_link_libraries(bennu_protocol
  PUBLIC absl::strings fmt::fmt
  PRIVATE bennu_warnings nlohmann_json::nlohmann_json OpenSSL::Crypto utf8proc::utf8proc)

add_library(bennu_server SHARED copy_streams.cc metrics_endpoint.cc server.cc session.cc statements.cc)
bennu_compile_by_folder(bennu_protocol bennu_server)
add_library(bennu::server ALIAS bennu_server)
set_target_properties(bennu_server PROPERTIES
  EXPORT_NAME server VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(bennu_server SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_link_libraries(bennu_server
  PUBLIC bennu::bennu
  PRIVATE bennu_protocol bennu_warnings OpenSSL::SSL Threads::Threads)
target_link_options(bennu_server PRIVATE ${library_link_options})
# Asio uses atomic fences, and GCC warns that ThreadSanitizer does not support them.
target_compile_options(bennu_server PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)

add_executable(bennu_server_command main.cc)
set_target_properties(bennu_server_command PROPERTIES OUTPUT_NAME bennu-server)
target_link_libraries(bennu_server_command PRIVATE bennu::server bennu::kafka bennu_warnings CLI11::CLI11 fmt::fmt)
target_link_options(bennu_server_command PRIVATE LINKER:--as-needed)
