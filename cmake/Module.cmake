# retick_add_module(<target> SURFACE <math|core> [SOURCES <file>...] [EXPORTS <function>...]
#                   [STACK_BYTES <n>] [INITIAL_BYTES <n>])
#
# Links <target>.wasm from the library, the glue in wasm/<SURFACE>/ and SOURCES. The module imports env.memory
# and nothing else. It exports the functions in wasm/<SURFACE>/*.exports and EXPORTS, and two globals:
# __heap_base, where the host's allocations start, and __stack_pointer, which the host resets after a throw.
function(retick_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SURFACE;STACK_BYTES;INITIAL_BYTES" "SOURCES;EXPORTS")
  if(NOT arg_STACK_BYTES)
    set(arg_STACK_BYTES 65536)
  endif()
  if(NOT arg_INITIAL_BYTES)
    set(arg_INITIAL_BYTES 131072)
  endif()
  get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  file(GLOB glue CONFIGURE_DEPENDS "${root}/wasm/${arg_SURFACE}/*.c")
  file(GLOB export_lists CONFIGURE_DEPENDS "${root}/wasm/${arg_SURFACE}/*.exports")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${export_lists})

  set(exports ${arg_EXPORTS})
  foreach(export_list IN LISTS export_lists)
    file(STRINGS "${export_list}" names REGEX "^[A-Za-z_]")
    list(APPEND exports ${names})
  endforeach()
  list(REMOVE_DUPLICATES exports)
  list(TRANSFORM exports PREPEND "_")
  list(JOIN exports "\n" export_lines)
  set(export_file "${CMAKE_CURRENT_BINARY_DIR}/${target}.exports")
  file(CONFIGURE OUTPUT "${export_file}" CONTENT "___heap_base\n${export_lines}\n")

  # CMake wants a source for every executable, and a module may have no glue.
  set(empty_source "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
  file(CONFIGURE OUTPUT "${empty_source}" CONTENT "typedef int rt_no_glue;\n")
  add_executable(${target} "${empty_source}" ${glue} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES SUFFIX ".wasm" LINK_DEPENDS "${export_file}")
  target_include_directories(${target} PRIVATE "${root}/src")
  target_link_libraries(${target} PRIVATE retick)
  target_link_options(${target} PRIVATE
    -O3 -msimd128 -mbulk-memory -Wl,--lto-O3
    --no-entry -sSTANDALONE_WASM -sMALLOC=none -sDEFAULT_TO_CXX=0
    "-sEXPORTED_FUNCTIONS=@${export_file}" -Wl,--export=__stack_pointer
    # With the stack lowest in memory, an overflow traps instead of overwriting constants.
    -sTOTAL_STACK=${arg_STACK_BYTES} -Wl,--stack-first
    # The memory never grows, but a module accepts a size of the host's choice only if it is allowed to.
    -sIMPORTED_MEMORY -sINITIAL_MEMORY=${arg_INITIAL_BYTES} -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB)
endfunction()
