cmake_minimum_required(VERSION 3.25)
project(polyhive_examples LANGUAGES C CXX)

if(NOT TARGET polyhive::polyhive)
  find_package(polyhive 0.2 REQUIRED)
endif()

add_executable(locations_cpp locations.cpp)
target_link_libraries(locations_cpp PRIVATE polyhive::polyhive)

add_executable(locations_c locations.c)
target_link_libraries(locations_c PRIVATE polyhive::polyhive)

add_executable(scan scan.cpp)
target_link_libraries(scan PRIVATE polyhive::polyhive)
