# Installs a tree that needs neither the checkout nor the build environment, and can be moved:
#
#   bin/bennu, bin/bennu-server, include/bennu/, lib/libbennu{,_files,_kafka,_server}.so
#   lib/libadbc_driver_bennu.so, lib/cmake/bennu/, lib/pkgconfig/
#   lib/bennu/   the libraries that those need, under private names (see packaging/bundle.py)
include(CMakePackageConfigHelpers)

set(programs bennu_shell bennu_server_command)
set(libraries bennu bennu_files bennu_kafka bennu_server adbc_driver_bennu)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH "$ORIGIN")
# The build tree has the same layout. Otherwise CMake would pad its run paths with empty entries,
# which make the loader search the working directory.
set_target_properties(${programs} ${libraries} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

# A project that has this one as a part installs what it chooses itself.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_library(bennu_compatibility SHARED packaging/compatibility.cc)
target_link_libraries(bennu_compatibility PRIVATE bennu_warnings)
add_custom_target(installed_files DEPENDS ${programs} ${libraries} bennu_compatibility)

# Installing edits the binaries, so a copy that is already there must be replaced even if it is new.
install(CODE "set(ENV{CMAKE_INSTALL_ALWAYS} 1)")
install(TARGETS ${programs} RUNTIME DESTINATION bin)
install(TARGETS adbc_driver_bennu LIBRARY DESTINATION lib)
install(TARGETS bennu bennu_files bennu_kafka bennu_server EXPORT bennu-targets LIBRARY DESTINATION lib)
install(DIRECTORY include/bennu DESTINATION include)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/bennu)
install(DIRECTORY docs examples DESTINATION share/doc/bennu PATTERN CMakeLists.txt EXCLUDE)

install(EXPORT bennu-targets NAMESPACE bennu:: DESTINATION lib/cmake/bennu)
write_basic_package_version_file(bennu-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/bennu-config.cmake ${PROJECT_BINARY_DIR}/bennu-config-version.cmake
        DESTINATION lib/cmake/bennu)

# What the binaries need is known only once they are built, so the rest happens while installing.
find_package(Python REQUIRED COMPONENTS Interpreter)
find_program(PATCHELF patchelf REQUIRED)
cmake_path(GET PATCHELF PARENT_PATH tool_folder)
list(TRANSFORM programs REPLACE "(.+)" "bin/$<TARGET_FILE_NAME:\\1>" OUTPUT_VARIABLE program_files)
list(TRANSFORM libraries REPLACE "(.+)" "lib/$<TARGET_FILE_NAME:\\1>" OUTPUT_VARIABLE library_files)
configure_file(cmake/InstallRuntime.cmake.in InstallRuntime.cmake.in @ONLY)
file(GENERATE OUTPUT InstallRuntime-$<CONFIG>.cmake
     INPUT ${PROJECT_BINARY_DIR}/InstallRuntime.cmake.in)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallRuntime-$<CONFIG>.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME bennu-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
