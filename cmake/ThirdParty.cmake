# libfixmath and xxHash. Each comes from RETICK_DEPS_DIR if it is there, and from its pinned upstream archive
# if not. Whatever the route, the files that we compile are checked: another version gives other results.
set(RETICK_DEPS_DIR "${PROJECT_SOURCE_DIR}/.deps" CACHE PATH "Holds libfixmath/ and xxhash/")

function(retick_fetch_archive name url destination)
  set(work "${PROJECT_BINARY_DIR}/download/${name}")
  message(STATUS "Downloading ${url}")
  file(DOWNLOAD "${url}" "${work}.tar.gz" TLS_VERIFY ON INACTIVITY_TIMEOUT 30 STATUS status)
  list(POP_FRONT status code reason)
  if(NOT code EQUAL 0)
    message(FATAL_ERROR "Cannot download ${name}: ${reason}\nUnpack ${url} into ${destination} and try again.")
  endif()
  file(ARCHIVE_EXTRACT INPUT "${work}.tar.gz" DESTINATION "${work}")
  file(GLOB top_folder "${work}/*")
  file(COPY "${top_folder}/" DESTINATION "${destination}")
endfunction()

# The arguments after the folder are pairs of a file name and its SHA-256.
function(retick_check_files folder)
  while(ARGN)
    list(POP_FRONT ARGN name expected)
    file(SHA256 "${folder}/${name}" actual)
    if(NOT actual STREQUAL expected)
      message(FATAL_ERROR "${folder}/${name} is not the pinned version. Delete its folder and try again.")
    endif()
  endwhile()
endfunction()

set(RETICK_FIXMATH_URL
  "https://github.com/PetteriAimonen/libfixmath/archive/64d851a6f93267defcdc11cfaee4102786c660bb.tar.gz"
  CACHE STRING "The libfixmath source archive")
set(fixmath_dir "${RETICK_DEPS_DIR}/libfixmath/libfixmath")
if(NOT EXISTS "${fixmath_dir}/fix16.h")
  retick_fetch_archive(libfixmath "${RETICK_FIXMATH_URL}" "${RETICK_DEPS_DIR}/libfixmath")
endif()
retick_check_files("${fixmath_dir}"
  fix16.h 1c0a8d1e49f5d4ea8eb5e4b4e31042bb34253834a008604ff9828bf421a754ef
  int64.h 6cbf64c72a9b83b650f30294bebfebc485fece5af3486094f09574fc7777bad2
  fix16.c 4591bdad2cdcd34a3dbc67b7adc9d2f5f84d54422e7ab6d9d9f736ed22e4ba3c
  fix16_exp.c c1aa006dd5aba763b398db02be5aa7c7413e3e53a7f1fd9f4c606f9e5bef0f4d
  fix16_sqrt.c 5ad78ddbbfeaa04fb426e973d463b866f2a86dd76bdfcd3ac83f371b79cdad48
  fix16_trig.c 2bc8e9af558d2f5e4db0e4381888793d3b6f023f0dbfb4047cd1ec268656660a)
set(RETICK_FIXMATH_SOURCES fix16.c fix16_exp.c fix16_sqrt.c fix16_trig.c)
list(TRANSFORM RETICK_FIXMATH_SOURCES PREPEND "${fixmath_dir}/")

set(RETICK_XXHASH_URL "https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.3.tar.gz"
  CACHE STRING "The xxHash source archive")
set(xxhash_dir "${RETICK_DEPS_DIR}/xxhash/include")
if(NOT EXISTS "${xxhash_dir}/xxhash.h")
  retick_fetch_archive(xxhash "${RETICK_XXHASH_URL}" "${xxhash_dir}")
endif()
retick_check_files("${xxhash_dir}" xxhash.h 17973c0dc49d9854ca26caa191f0e12f7a424b68858d9a78de3860d959d85e4b)

add_library(retick_third_party INTERFACE)
target_include_directories(retick_third_party SYSTEM INTERFACE "${fixmath_dir}" "${xxhash_dir}")
# libfixmath's caches are mutable globals that make a result depend on earlier calls.
target_compile_definitions(retick_third_party INTERFACE FIXMATH_NO_CACHE XXH_INLINE_ALL=)
