cmake_minimum_required(VERSION 3.20)
project(retick LANGUAGES C)

option(RETICK_TESTS "Build the C tests" OFF)
option(RETICK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RETICK_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
option(RETICK_EXAMPLES "Build the examples' C systems (needs Emscripten)" OFF)
option(RETICK_WERROR "Treat warnings as errors" OFF)

include(cmake/Flags.cmake)
include(cmake/ThirdParty.cmake)
include(cmake/Module.cmake)
include(cmake/Game.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/invariants/[^/]+$") # Tests.cmake adds these.
add_library(retick STATIC ${sources} ${RETICK_FIXMATH_SOURCES})
target_include_directories(retick PUBLIC src/include PRIVATE src)
target_link_libraries(retick PUBLIC retick_flags retick_third_party)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${RETICK_WARNINGS}")

if(EMSCRIPTEN)
  # A tick spends next to no time in these, and every player downloads them.
  set(cold_sources world/cycles world/description world/layout rollback/create rollback/inspect
    rollback/state_checks rollback/state_load replication/snapshot_read physics2d/bodies physics2d/create
    physics2d/characters/mover physics2d/geometry/hull physics2d/world/joints physics2d/world/models)
  list(TRANSFORM cold_sources REPLACE ".+" "src/\\0.c")
  set_property(SOURCE ${cold_sources} APPEND PROPERTY COMPILE_OPTIONS -Os)
endif()

if(EMSCRIPTEN AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  retick_add_module(math SURFACE math STACK_BYTES 16384 INITIAL_BYTES 65536)
  retick_add_module(core SURFACE core)
  retick_add_extensions()
endif()

if(RETICK_EXAMPLES)
  file(GLOB swarm_sources CONFIGURE_DEPENDS examples/swarm/game/systems/*.c)
  retick_add_game(swarm GENERATED examples/swarm/game/gen SOURCES ${swarm_sources})
  target_compile_options(swarm PRIVATE ${RETICK_WARNINGS})
endif()

if(RETICK_TESTS OR RETICK_FUZZ)
  enable_testing()
  include(cmake/Tests.cmake)
endif()
