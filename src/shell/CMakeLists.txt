# The `bennu` command. It sees the engine through the public API only.
find_package(CLI11 CONFIG REQUIRED)

file(GLOB shell_sources CONFIGURE_DEPENDS *.cc)
add_executable(bennu_shell ${shell_sources})
set_target_properties(bennu_shell PROPERTIES OUTPUT_NAME bennu)
target_link_libraries(bennu_shell
  PRIVATE bennu::bennu bennu_warnings CLI11::CLI11 fmt::fmt utf8proc::utf8proc)
