/* Gives C systems the typed arrays of a game's static data. */

#include <retick/game.h>
#include <string.h>

static const rt_data_array *find(const rt_game *game, const char *name) {
    for (const rt_data_array *array = rt_config_of(game)->data; array != NULL && array->name != NULL; array++)
        if (strcmp(array->name, name) == 0) return array;
    return NULL;
}

_Noreturn static void refuse(rt_game *game, const char *problem, const char *name) {
    char message[RT_FAILURE_BYTES] = {0};
    size_t length = 0;
    while (*problem != '\0') message[length++] = *problem++;
    while (*name != '\0' && length < sizeof message - 1) message[length++] = *name++;
    rt_fail(game, message);
}

bool rt_has_data(const rt_game *game, const char *name) {
    return find(game, name) != NULL;
}

const void *rt_game_data(rt_game *game, const char *name, rt_type type, uint32_t *length) {
    const rt_data_array *array = find(game, name);
    if (array == NULL) refuse(game, "The data has no typed array named ", name);
    if (array->type != type) refuse(game, "RT_DATA was given another type than that of ", name);
    if (length != NULL) *length = array->length;
    return array->values;
}
