find_package(Catch2 2.13 REQUIRED GLOBAL)
find_package(SQLite3 REQUIRED)

# Each program is compiled as one unit, so the private names of its sources must differ.
set(CMAKE_UNITY_BUILD ${POLYHIVE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
include(suites.cmake)

add_subdirectory(support/fake)
add_subdirectory(benchmarks)

# The rest waits on servers, and optimising it would double its build.
add_compile_options(-O0)
add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(integration)
add_subdirectory(fuzz)
add_subdirectory(dev/demo)
add_subdirectory(dev/reference)
