# Installs a tree that needs neither the checkout nor the build environment, and can be moved:
#
#   bin/bennu, bin/bennu-server, include/bennu/, lib/libbennu{,_files,_server}.so
#   lib/cmake/bennu/, lib/pkgconfig/
#   lib/bennu/   the libraries that those need, kept apart so that they shadow nobody else's
include(CMakePackageConfigHelpers)

set(shell_run_path "$ORIGIN/../lib:$ORIGIN/../lib/bennu")
set(library_run_path "$ORIGIN:$ORIGIN/bennu")
set_target_properties(bennu_shell bennu_server_command PROPERTIES INSTALL_RPATH "${shell_run_path}")
set_target_properties(bennu bennu_files bennu_server PROPERTIES INSTALL_RPATH "${library_run_path}")
# The build tree has the same layout. Otherwise CMake would pad its run paths with empty entries,
# which make the loader search the working directory.
set_target_properties(bennu bennu_files bennu_server bennu_shell bennu_server_command PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

# A project that has this one as a part installs what it chooses itself.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

install(TARGETS bennu_shell bennu_server_command RUNTIME DESTINATION bin)
install(TARGETS bennu bennu_files bennu_server EXPORT bennu-targets LIBRARY DESTINATION lib)
install(DIRECTORY include/bennu DESTINATION include)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/bennu)
install(DIRECTORY docs examples DESTINATION share/doc/bennu PATTERN CMakeLists.txt EXCLUDE)

install(EXPORT bennu-targets NAMESPACE bennu:: DESTINATION lib/cmake/bennu)
write_basic_package_version_file(bennu-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/bennu-config.cmake ${PROJECT_BINARY_DIR}/bennu-config-version.cmake
        DESTINATION lib/cmake/bennu)

# What the binaries need is known only once they are built, so the rest happens while installing.
configure_file(cmake/InstallRuntime.cmake.in InstallRuntime.cmake.in @ONLY)
file(GENERATE OUTPUT InstallRuntime-$<CONFIG>.cmake
     INPUT ${PROJECT_BINARY_DIR}/InstallRuntime.cmake.in)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallRuntime-$<CONFIG>.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME bennu-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
