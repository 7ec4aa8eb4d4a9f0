# The installed tree refers to itself by relative paths only, so it can be moved.
include(library.cmake)
include(sdk.cmake)

file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(library_folders $ORIGIN/${from_bin} $ORIGIN/../lib)  # When installed, and in the build's folder.
list(REMOVE_DUPLICATES library_folders)
set_target_properties(polyhive_program PROPERTIES INSTALL_RPATH "${library_folders}")

# CMake pads a search path that it means to rewrite with empty entries, each of which stands for the working folder.
get_property(modules GLOBAL PROPERTY POLYHIVE_MODULES)
set_target_properties(polyhive polyhive_program polyhive_helper ${modules} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS polyhive_program)
install(TARGETS ${modules} DESTINATION ${CMAKE_INSTALL_LIBDIR}/polyhive)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
  DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/polyhive)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/polyhive)
install(FILES polyhive.service DESTINATION lib/systemd/system)
install(FILES polyhive.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME polyhive)

# The program itself gives the text, so it must be able to run here.
if(NOT CMAKE_CROSSCOMPILING AND NOT POLYHIVE_SANITIZE MATCHES fuzzer)
  set(page ${PROJECT_BINARY_DIR}/polyhive.1)
  add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -E env ${POLYHIVE_RUN_ENVIRONMENT}
            $<TARGET_FILE:Python3::Interpreter> -B ${CMAKE_CURRENT_SOURCE_DIR}/manual_page.py $<TARGET_FILE:polyhive_program> ${page}
    DEPENDS polyhive_program manual_page.py COMMENT "Writing the manual page" VERBATIM)
  add_custom_target(polyhive_manual_page ALL DEPENDS ${page})
  add_dependencies(polyhive_product polyhive_manual_page)
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Polyhive project" CACHE STRING "The maintainer of the Debian package")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION database)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libsasl2-modules)  # Loaded at run time, for delegation tokens.
  set(CPACK_PACKAGE_DESCRIPTION "A library and a command line that load one client for each Hive release, with no JVM.")
  include(CPack)
endif()
