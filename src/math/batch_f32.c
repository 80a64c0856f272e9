// These float forms widen a chunk on the stack and call the double forms, so each kernel exists once.
#include "inlining.h"
#include "retick/math.h"

enum { CHUNK_VALUES = 256 };

typedef void binary_batch(double *out, const double *a, const double *b, size_t count);

static size_t chunk_length(size_t remaining) {
    return remaining < CHUNK_VALUES ? remaining : CHUNK_VALUES;
}

OUT_OF_LINE static void widen(double *restrict out, const float *restrict values, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = values[i];
}

OUT_OF_LINE static void narrow(float *restrict out, const double *restrict values, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = (float)values[i];
}

OUT_OF_LINE static void run_binary(binary_batch *batch, float *out, const float *a, const float *b,
                                   size_t count) {
    double wide_a[CHUNK_VALUES];
    double wide_b[CHUNK_VALUES];
    for (size_t done = 0; done < count; done += CHUNK_VALUES) {
        size_t length = chunk_length(count - done);
        widen(wide_a, a + done, length);
        widen(wide_b, b + done, length);
        batch(wide_a, wide_a, wide_b, length);
        narrow(out + done, wide_a, length);
    }
}

void rt_atan2_f32(float *out, const float *y, const float *x, size_t count) {
    run_binary(rt_atan2_f64, out, y, x, count);
}

void rt_length_f32(float *out, const float *x, const float *y, size_t count) {
    run_binary(rt_length_f64, out, x, y, count);
}
