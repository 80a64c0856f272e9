# retick_add_module(<target> SURFACE <math|core|an extension> [SOURCES <file>...] [HOST]
#                   [STACK_BYTES <n>] [INITIAL_BYTES <n>] [BASE <address>])
#
# Links <target>.wasm from the library, the glue in wasm/<SURFACE>/ and SOURCES. The module imports env.memory
# and nothing else. It exports the functions that the headers mark for SURFACE, with HOST those that run a game's
# systems, and two globals: __heap_base, where the host's allocations start, and __stack_pointer, which the host
# resets after a throw. Its constants and stack start at BASE, or else at 0.
function(retick_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOST" "SURFACE;STACK_BYTES;INITIAL_BYTES;BASE" "SOURCES")
  if(NOT arg_STACK_BYTES)
    set(arg_STACK_BYTES 65536)
  endif()
  if(NOT arg_INITIAL_BYTES)
    set(arg_INITIAL_BYTES 131072)
  endif()
  get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  file(GLOB glue CONFIGURE_DEPENDS "${root}/wasm/${arg_SURFACE}/*.c")

  include("${root}/wasm/exports.generated.cmake")
  set(exports ${${arg_SURFACE}_exports})
  if(arg_HOST)
    list(APPEND glue "${root}/wasm/core/game/host.c")
    list(APPEND exports ${host_exports})
  endif()
  list(TRANSFORM exports PREPEND "_")
  list(JOIN exports "\n" export_lines)
  set(export_file "${CMAKE_CURRENT_BINARY_DIR}/${target}.exports")
  file(CONFIGURE OUTPUT "${export_file}" CONTENT "___heap_base\n${export_lines}\n")

  # The bindings look for this name, and so refuse a module that was built from other headers.
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}_stamp.c")
  file(CONFIGURE OUTPUT "${stamp}" CONTENT
    "__attribute__((export_name(\"${${arg_SURFACE}_stamp}\"))) void rt_stamp(void) {}\n")
  add_executable(${target} "${stamp}" ${glue} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES SUFFIX ".wasm" LINK_DEPENDS "${export_file}")
  target_include_directories(${target} PRIVATE "${root}/src")
  target_link_libraries(${target} PRIVATE retick)
  target_link_options(${target} PRIVATE
    -O3 -msimd128 -mbulk-memory -Wl,--lto-O3
    --no-entry -sSTANDALONE_WASM -sMALLOC=none -sDEFAULT_TO_CXX=0
    "-sEXPORTED_FUNCTIONS=@${export_file}" -Wl,--export=__stack_pointer
    -sTOTAL_STACK=${arg_STACK_BYTES}
    # The memory never grows, but a module accepts a size of the host's choice only if it is allowed to.
    -sIMPORTED_MEMORY -sINITIAL_MEMORY=${arg_INITIAL_BYTES} -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB)
  if(arg_BASE)
    target_link_options(${target} PRIVATE -sGLOBAL_BASE=${arg_BASE})
  else()
    # With the stack lowest in memory, an overflow traps instead of overwriting constants.
    target_link_options(${target} PRIVATE -Wl,--stack-first)
  endif()
endfunction()

# Each extension has 128 KiB of its own in a world's memory, above the 4 MiB of the core or a game's module. The
# link fails if that is too little. bindings/module.ts leaves room for eight.
function(retick_add_extensions)
  include("${PROJECT_SOURCE_DIR}/wasm/exports.generated.cmake")
  set(base 4194304)
  foreach(name IN LISTS extensions)
    math(EXPR end "${base} + 131072")
    retick_add_module(${name} SURFACE ${name} BASE ${base} INITIAL_BYTES ${end})
    set(base ${end})
  endforeach()
endfunction()
