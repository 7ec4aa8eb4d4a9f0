# The toolchain file of the portable packages, which run on glibc 2.28. ./dev package installs what it names, and sets
# POLYHIVE_TOOLCHAIN to that folder. docs/internals/packaging.md has the reasons.
set(toolchain $ENV{POLYHIVE_TOOLCHAIN})
if(NOT IS_DIRECTORY "${toolchain}")
  message(FATAL_ERROR "The preset `portable` needs its toolchain; run ./dev package")
endif()
set(libraries ${toolchain}/libraries)

set(CMAKE_C_COMPILER ${toolchain}/compiler/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${toolchain}/compiler/bin/x86_64-conda-linux-gnu-g++)

# Header-only libraries, Thrift and SQLite are the system's, as in every other build. Its headers come last, so that
# those of glibc and of the bundled libraries hide its own.
set(CMAKE_LIBRARY_ARCHITECTURE x86_64-linux-gnu)
set(CMAKE_C_FLAGS_INIT "-pthread -isystem ${libraries}/include -idirafter /usr/include")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
set(CMAKE_PREFIX_PATH ${libraries})
set(ENV{PKG_CONFIG_PATH} ${libraries}/lib/pkgconfig)
set(PKG_CONFIG_ARGN --define-variable=prefix=${libraries} CACHE STRING "")

set(linking "-s -L${toolchain}/runtime/lib -Wl,--exclude-libs,libstdc++_newer.a")
string(APPEND linking " -Wl,-rpath-link,${toolchain}/runtime/lib:${libraries}/lib")
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT ${linking})
endforeach()
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-ldl -lresolv -lrt")  # Parts of libc itself since glibc 2.34.

# The build runs the program once, before its libraries are bundled.
set(POLYHIVE_RUN_ENVIRONMENT LD_LIBRARY_PATH=${libraries}/lib)

# DuckDB's extension ends in a footer, so it cannot be edited afterwards to find bundled libraries.
set(ZLIB_LIBRARY ${libraries}/lib/libz.a CACHE FILEPATH "")
set(BZIP2_LIBRARY_RELEASE ${libraries}/lib/libbz2.a CACHE FILEPATH "")
set(pkgcfg_lib_ZSTD_zstd ${libraries}/lib/libzstd.a CACHE FILEPATH "")
