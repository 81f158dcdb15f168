# Installs a tree that needs neither the checkout nor the build environment, and can be moved:
#
#   bin/bennu, include/bennu/, lib/libbennu.so, lib/cmake/bennu/, lib/pkgconfig/bennu.pc
#   lib/bennu/   the libraries that those need, kept apart so that they shadow nobody else's
include(CMakePackageConfigHelpers)

set(shell_run_path "$ORIGIN/../lib:$ORIGIN/../lib/bennu")
set(library_run_path "$ORIGIN/bennu")
set_target_properties(bennu_shell PROPERTIES INSTALL_RPATH "${shell_run_path}")
set_target_properties(bennu PROPERTIES INSTALL_RPATH "${library_run_path}")
# The build tree has the same layout. Otherwise CMake would pad its run paths with empty entries,
# which make the loader search the working directory.
set_target_properties(bennu bennu_shell PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS bennu_shell RUNTIME DESTINATION bin)
install(TARGETS bennu EXPORT bennu-targets LIBRARY DESTINATION lib)
install(DIRECTORY include/bennu DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/bennu)

install(EXPORT bennu-targets NAMESPACE bennu:: DESTINATION lib/cmake/bennu)
write_basic_package_version_file(bennu-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/bennu-config.cmake ${PROJECT_BINARY_DIR}/bennu-config-version.cmake
        DESTINATION lib/cmake/bennu)

# What the binaries need is known only once they are built, so the rest happens while installing.
configure_file(cmake/InstallRuntime.cmake.in InstallRuntime.cmake.in @ONLY)
file(GENERATE OUTPUT InstallRuntime-$<CONFIG>.cmake
     INPUT ${PROJECT_BINARY_DIR}/InstallRuntime.cmake.in)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallRuntime-$<CONFIG>.cmake)
