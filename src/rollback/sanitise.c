#include "world/values.h"

#include <retick/inputs.h>

static void sanitise_value(const rt_field_desc *field, uint8_t *at) {
    double value = rt_value_read(at, field->type);
    if (!__builtin_isfinite(value)) value = 0;
    if (field->type == RT_BOOL) value = value != 0;
    if (field->bounded && value < field->min) value = field->min;
    if (field->bounded && value > field->max) value = field->max;
    /* Adding zero turns -0 into 0, so that a stick at rest is one value and not two. */
    rt_value_write(at, field->type, value + 0.0);
}

void rt_input_sanitise(const rt_record_desc *input, uint8_t *payload) {
    for (uint32_t index = 0; index < input->field_count; index++) {
        const rt_field_desc *field = &input->fields[index];
        for (uint32_t i = 0; i < field->length; i++, payload += rt_type_bytes(field->type)) {
            if (!rt_type_is_reference(field->type)) sanitise_value(field, payload);
        }
    }
}
