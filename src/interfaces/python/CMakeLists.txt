# The native part of the Python package. It sees the engine through the public API only.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB python_sources CONFIGURE_DEPENDS *.cc)
nanobind_add_module(bennu_python STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN bennu
                    ${python_sources})
bennu_compile_by_folder(bennu_python)
set_target_properties(bennu_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(bennu_python PRIVATE ../..)
target_link_libraries(bennu_python PRIVATE bennu::files bennu_warnings)
target_link_options(bennu_python PRIVATE
  LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_custom_target(wheel
  COMMAND Python::Interpreter -B ${PROJECT_SOURCE_DIR}/packaging/build_wheel.py
          --version ${PROJECT_VERSION} --module $<TARGET_FILE:bennu_python>
          --library $<TARGET_SONAME_FILE:bennu> --library $<TARGET_SONAME_FILE:bennu_files>
          --compatibility $<TARGET_FILE:bennu_compatibility> --output ${PROJECT_BINARY_DIR}
  DEPENDS bennu_python bennu_compatibility)
