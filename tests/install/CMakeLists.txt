# A user's project. check-install builds it outside the checkout, beside copies of the examples.
cmake_minimum_required(VERSION 3.16)
project(quick_start LANGUAGES CXX)

if(BENNU_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(bennu GIT_REPOSITORY ${BENNU_REPOSITORY} GIT_TAG ${BENNU_TAG})
  FetchContent_MakeAvailable(bennu)
else()
  find_package(bennu REQUIRED)
endif()

add_executable(quick_start quick_start.cc)
target_link_libraries(quick_start PRIVATE bennu::bennu)
add_executable(load_csv load_csv.cc)
target_link_libraries(load_csv PRIVATE bennu::files)
