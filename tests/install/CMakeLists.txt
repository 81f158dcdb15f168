# A user's project. check-install builds it outside the checkout, beside a copy of the example.
cmake_minimum_required(VERSION 3.16)
project(quick_start LANGUAGES CXX)

find_package(bennu REQUIRED)
add_executable(quick_start quick_start.cc)
target_link_libraries(quick_start PRIVATE bennu::bennu)
