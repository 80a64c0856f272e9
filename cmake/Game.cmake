# retick_add_game(<target> GENERATED <folder> SOURCES <file>...)
#
# Compiles a game's C systems, which include the core.h that `retick codegen` wrote into GENERATED. With
# Emscripten it links them and the core into <target>.wasm, for `retick build` to wrap. Otherwise <target> is
# a static library, for a program that runs them through retick/runner.h.
function(retick_add_game target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "GENERATED" "SOURCES")
  if(NOT arg_GENERATED OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: retick_add_game(<target> GENERATED <folder> SOURCES <file>...)")
  endif()
  get_filename_component(generated "${arg_GENERATED}" ABSOLUTE)
  if(NOT EXISTS "${generated}/core.h")
    message(FATAL_ERROR "${generated}/core.h is missing. Run: retick codegen")
  endif()

  if(EMSCRIPTEN)
    # The bindings leave the first 4 MiB of memory to the module's stack and static data.
    retick_add_module(${target} SURFACE core HOST SOURCES ${arg_SOURCES} STACK_BYTES 1048576 INITIAL_BYTES 4194304)
  else()
    add_library(${target} STATIC ${arg_SOURCES})
    target_link_libraries(${target} PUBLIC retick)
  endif()
  target_include_directories(${target} PUBLIC "${generated}")
  set_target_properties(${target} PROPERTIES C_EXTENSIONS OFF)
endfunction()
