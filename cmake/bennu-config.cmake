# Read by find_package(bennu). Defines the targets bennu::bennu and bennu::files.
if(TARGET bennu::bennu)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/bennu-targets.cmake")

# Bennu may have been built with a newer compiler than yours. A process loads only one C++ runtime,
# so the one that came with Bennu must be found before your compiler's, when linking and running.
get_filename_component(_bennu_runtime_dir "${CMAKE_CURRENT_LIST_DIR}/../../bennu" ABSOLUTE)
foreach(_bennu_runtime libstdc++.so.6 libgcc_s.so.1)
  if(EXISTS "${_bennu_runtime_dir}/${_bennu_runtime}")
    set_property(TARGET bennu::bennu APPEND PROPERTY
      INTERFACE_LINK_LIBRARIES "${_bennu_runtime_dir}/${_bennu_runtime}")
  endif()
endforeach()
set_property(TARGET bennu::bennu APPEND PROPERTY
  INTERFACE_LINK_OPTIONS "LINKER:-rpath,${_bennu_runtime_dir}")
unset(_bennu_runtime_dir)
