# Read by find_package(bennu). Defines the targets bennu::bennu, bennu::files, bennu::kafka and
# bennu::server.
if(NOT TARGET bennu::bennu)
  include("${CMAKE_CURRENT_LIST_DIR}/bennu-targets.cmake")
endif()
