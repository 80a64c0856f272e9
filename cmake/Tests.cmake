# One executable for each tests/c/*_test.c and tests/fuzz/*_fuzz.c, each linked with tests/c/support/*.c.
# Only these builds have the core's asserts and validators.
target_compile_definitions(retick PUBLIC RETICK_ASSERTS)

# Objects, since a linker would not come back to an archive for the core's rt_assert_failed.
file(GLOB support_sources CONFIGURE_DEPENDS tests/c/support/*.c)
add_library(test_support OBJECT tests/c/check.c ${support_sources})
target_include_directories(test_support PUBLIC src tests/c)
target_compile_options(test_support PUBLIC ${RETICK_WARNINGS})
target_link_libraries(test_support PUBLIC retick)

function(retick_add_test_program source)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}" ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  file(STRINGS "${source}" uses_mpfr REGEX "^#include.*mpfr")
  if(uses_mpfr)
    target_link_libraries(${name} PRIVATE mpfr gmp)
  endif()
  set(name ${name} PARENT_SCOPE)
endfunction()

if(RETICK_TESTS)
  file(GLOB test_sources CONFIGURE_DEPENDS tests/c/*_test.c)
  foreach(source IN LISTS test_sources)
    retick_add_test_program("${source}")
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  endforeach()
  retick_add_test_program(tests/engines/sparks/sparks.c)
endif()

if(RETICK_FUZZ)
  file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*_fuzz.c)
  foreach(source IN LISTS fuzz_sources)
    retick_add_test_program("${source}")
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
