# Compiles the sources of each target a folder at a time. Headers and templates are most of the work
# for the compiler and for clang-tidy, and are then done once for the folder. In return, a name in an
# unnamed namespace must be unique in its folder.
function(bennu_compile_by_folder)
  foreach(target IN LISTS ARGN)
    # Relative paths let checkouts share the compiler's cache.
    set_target_properties(${target} PROPERTIES
      UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
      cmake_path(GET path PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} name)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
    endforeach()
  endforeach()
endfunction()
