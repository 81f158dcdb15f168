# The `bennu` command. It sees the engine through the public API only.
find_package(CLI11 CONFIG REQUIRED)
find_path(EDIT_INCLUDE_DIR histedit.h REQUIRED)
find_library(EDIT_LIBRARY edit REQUIRED)

file(GLOB shell_sources CONFIGURE_DEPENDS *.cc)
add_executable(bennu_shell ${shell_sources})
bennu_compile_by_folder(bennu_shell)
set_target_properties(bennu_shell PROPERTIES OUTPUT_NAME bennu)
target_include_directories(bennu_shell PRIVATE ../..)
target_include_directories(bennu_shell SYSTEM PRIVATE ${EDIT_INCLUDE_DIR})
target_link_libraries(bennu_shell
  PRIVATE bennu::kafka bennu_warnings absl::strings CLI11::CLI11 fmt::fmt
          nlohmann_json::nlohmann_json utf8proc::utf8proc ${EDIT_LIBRARY})
target_link_options(bennu_shell PRIVATE LINKER:--as-needed)
