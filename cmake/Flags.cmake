# retick_flags carries what every file that touches game state must be compiled with, a game's own included.
add_library(retick_flags INTERFACE)
target_compile_features(retick_flags INTERFACE c_std_11)
target_compile_options(retick_flags INTERFACE
  -ffp-contract=off # A fused multiply-add rounds once, and only some processors have one.
  -fwrapv
  -fno-strict-aliasing
  -fno-math-errno # Lets sqrt be one instruction.
  -ffile-prefix-map=${PROJECT_SOURCE_DIR}=. # The same bytes wherever the sources lie.
)
set(CMAKE_C_EXTENSIONS OFF)

# GCC 12's vectoriser fuses what looks like a complex multiplication, whatever -ffp-contract says.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  include(CheckCSourceCompiles)
  check_c_source_compiles("
    #if !defined(__FMA__) && !defined(__FMA4__) && !defined(__AVX512F__) && !defined(__ARM_FEATURE_COMPLEX)
    #error
    #endif
    int main(void) { return 0; }" RETICK_VECTORISER_CAN_FUSE)
  if(RETICK_VECTORISER_CAN_FUSE)
    target_compile_options(retick_flags INTERFACE -fno-tree-vectorize)
  endif()
endif()

if(EMSCRIPTEN)
  # -flto is not passed to the link, which would then build a second copy of Emscripten's libraries.
  target_compile_options(retick_flags INTERFACE -O3 -msimd128 -mbulk-memory -flto)
else()
  target_link_libraries(retick_flags INTERFACE m)
endif()

if(RETICK_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(retick_flags INTERFACE ${sanitizers} -O1 -g -fno-omit-frame-pointer)
  target_link_options(retick_flags INTERFACE ${sanitizers})
endif()

if(RETICK_FUZZ)
  target_compile_options(retick_flags INTERFACE -fsanitize=fuzzer-no-link)
endif()

set(RETICK_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wvla)
if(RETICK_WERROR)
  list(APPEND RETICK_WARNINGS -Werror)
endif()
