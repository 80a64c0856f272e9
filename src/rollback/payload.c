#include "world/values.h"

#include <retick/inputs.h>
#include <string.h>

/* Finds how many elements of each field a payload has. False if they do not add up to its size. */
static bool measure(const rt_record_desc *input, const uint8_t *payload, uint32_t bytes, uint32_t *lengths) {
    const bool whole = bytes == rt_record_bytes(input);
    uint32_t count = 0;
    bool is_flag = false;
    for (uint32_t index = input->field_count; index-- > 0;) {
        const rt_field_desc *field = &input->fields[index];
        lengths[index] = whole || !field->counted || (is_flag && count != 0) ? field->length : count;
        const uint32_t size = lengths[index] * rt_type_bytes(field->type);
        if (lengths[index] > field->length || size > bytes) return false;
        bytes -= size;
        if (field->counted) continue;
        is_flag = size == 1;
        count = is_flag ? payload[bytes] : payload[bytes] | (uint32_t)payload[bytes + 1] << 8;
    }
    return bytes == 0;
}

static void sanitise_value(const rt_field_desc *field, uint8_t *at) {
    double value = rt_value_read(at, field->type);
    if (!__builtin_isfinite(value)) value = 0;
    if (field->type == RT_BOOL) value = value != 0;
    if (field->bounded && value < field->min) value = field->min;
    if (field->bounded && value > field->max) value = field->max;
    /* Adding zero turns -0 into 0, so that a stick at rest is one value and not two. */
    rt_value_write(at, field->type, value + 0.0);
}

bool rt_input_sanitise(const rt_record_desc *input, uint8_t *payload, uint32_t payload_bytes) {
    uint32_t lengths[RT_MAX_FIELDS_PER_RECORD];
    if (!measure(input, payload, payload_bytes, lengths)) return false;
    for (uint32_t index = 0; index < input->field_count; index++) {
        const rt_field_desc *field = &input->fields[index];
        for (uint32_t i = 0; i < lengths[index]; i++, payload += rt_type_bytes(field->type)) {
            if (!rt_type_is_reference(field->type)) sanitise_value(field, payload);
        }
    }
    return true;
}

void rt_input_expand(const rt_record_desc *input, const uint8_t *payload, uint32_t payload_bytes,
                     uint8_t *whole) {
    uint32_t lengths[RT_MAX_FIELDS_PER_RECORD];
    if (!measure(input, payload, payload_bytes, lengths)) return;
    for (uint32_t index = 0; index < input->field_count; index++) {
        const rt_field_desc *field = &input->fields[index];
        const size_t size = rt_type_bytes(field->type);
        const size_t used = lengths[index] * size;
        memcpy(whole, payload, used);
        memset(whole + used, 0, field->length * size - used);
        for (size_t i = lengths[index]; field->bounded && i < field->length; i++) {
            sanitise_value(field, whole + i * size);
        }
        payload += used;
        whole += field->length * size;
    }
}
