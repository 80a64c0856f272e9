// Four-lane vectors: SIMD128 in WebAssembly, SSE or NEON natively, with the same results on each.
#ifndef RETICK_SCENE_LANES_H
#define RETICK_SCENE_LANES_H

#include <stdint.h>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

// Aligned like their elements, so that they can be laid over any column.
typedef float rt_f32x4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t rt_i32x4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int8_t rt_i8x16 __attribute__((vector_size(16), aligned(1), may_alias));

static inline rt_f32x4 rt_splat(float value) {
    return (rt_f32x4){value, value, value, value};
}

// Bit i is set where lane i of a comparison is true.
static inline uint32_t rt_lane_bits(rt_i32x4 truth) {
#if defined(__wasm_simd128__)
    return wasm_i32x4_bitmask((v128_t)truth);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((__m128)truth);
#else
    const rt_i32x4 bits = truth & (rt_i32x4){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

static inline uint32_t rt_byte_bits(rt_i8x16 truth) {
#if defined(__wasm_simd128__)
    return wasm_i8x16_bitmask((v128_t)truth);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8((__m128i)truth);
#else
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < 16; lane++) bits |= (uint32_t)(truth[lane] & 1) << lane;
    return bits;
#endif
}

// b < a ? b : a in each lane.
static inline rt_f32x4 rt_lanes_min(rt_f32x4 a, rt_f32x4 b) {
#if defined(__wasm_simd128__)
    return (rt_f32x4)wasm_f32x4_pmin((v128_t)a, (v128_t)b);
#else
    const rt_i32x4 lower = b < a;
    return (rt_f32x4)(((rt_i32x4)b & lower) | ((rt_i32x4)a & ~lower));
#endif
}

// a < b ? b : a in each lane.
static inline rt_f32x4 rt_lanes_max(rt_f32x4 a, rt_f32x4 b) {
#if defined(__wasm_simd128__)
    return (rt_f32x4)wasm_f32x4_pmax((v128_t)a, (v128_t)b);
#else
    const rt_i32x4 higher = a < b;
    return (rt_f32x4)(((rt_i32x4)b & higher) | ((rt_i32x4)a & ~higher));
#endif
}

static inline float rt_lanes_lowest(rt_f32x4 lanes) {
    const rt_f32x4 halves = rt_lanes_min(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1));
    return rt_lanes_min(halves, __builtin_shufflevector(halves, halves, 1, 0, 3, 2))[0];
}

static inline float rt_lanes_highest(rt_f32x4 lanes) {
    const rt_f32x4 halves = rt_lanes_max(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1));
    return rt_lanes_max(halves, __builtin_shufflevector(halves, halves, 1, 0, 3, 2))[0];
}

static inline rt_f32x4 rt_lanes_choose(rt_i32x4 when, rt_f32x4 then, rt_f32x4 otherwise) {
    return (rt_f32x4)(((rt_i32x4)then & when) | ((rt_i32x4)otherwise & ~when));
}

static inline rt_f32x4 rt_lanes_abs(rt_f32x4 lanes) {
    return (rt_f32x4)((rt_i32x4)lanes & INT32_MAX);
}

#endif
