# The Python package. pip builds it, by the settings in pyproject.toml, and the wheel is the component `python`.
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
  set(stable_abi OPTIONAL_COMPONENTS Development.SABIModule)  # nanobind uses it from Python 3.12 on.
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${stable_abi})
find_package(nanobind 3 CONFIG REQUIRED)

# The package's typed parts follow from the headers alone.
add_executable(polyhive_describe generator/describe.cpp)
target_include_directories(polyhive_describe PRIVATE
  ${PROJECT_SOURCE_DIR} $<TARGET_PROPERTY:polyhive,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(polyhive_describe PRIVATE -O0)

set(folder ${CMAKE_CURRENT_BINARY_DIR}/polyhive)
set(generated ${folder}/_migration.py ${folder}/_operations.py ${folder}/errors.py ${folder}/model.py)
add_custom_command(
  OUTPUT ${generated}
  COMMAND Python::Interpreter -B -m generator.generate $<TARGET_FILE:polyhive_describe> ${folder}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS polyhive_describe generator/declarations.py generator/generate.py
  COMMENT "Generating the Python model and operations" VERBATIM)
add_custom_target(polyhive_python_types DEPENDS ${generated})

nanobind_add_module(polyhive_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN polyhive
  arrow_streams.cpp convert.cpp errors.cpp extension.cpp listing.cpp migration.cpp operations.cpp scans.cpp
  transactions.cpp waiting.cpp)
target_link_libraries(polyhive_python PRIVATE polyhive_conformance)
target_link_options(polyhive_python PRIVATE LINKER:--exclude-libs,ALL)  # Its copies of fmt and Boost stay private.
set_target_properties(polyhive_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib UNITY_BUILD ${POLYHIVE_UNITY}
  UNITY_BUILD_BATCH_SIZE 0)

get_property(beside_library GLOBAL PROPERTY POLYHIVE_MODULES)
list(APPEND beside_library polyhive_helper)
add_custom_target(polyhive_wheel)
add_dependencies(polyhive_wheel polyhive_python polyhive_python_types polyhive_program ${beside_library})

set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS polyhive_python DESTINATION polyhive ${in_wheel})
install(TARGETS polyhive_program DESTINATION polyhive/bin ${in_wheel})
install(FILES _polyhive_command.py DESTINATION . ${in_wheel})
install(FILES ${generated} DESTINATION polyhive ${in_wheel})
# A wheel cannot hold links, so the library goes in once, under the name that the extension asks for.
install(PROGRAMS $<TARGET_FILE:polyhive> RENAME $<TARGET_SONAME_FILE_NAME:polyhive> DESTINATION polyhive/lib ${in_wheel})
install(TARGETS ${beside_library} DESTINATION polyhive/lib/polyhive ${in_wheel})
