// What a test program does when one of the core's asserts fails: it aborts, unless a test expects the
// failure.
#ifndef RETICK_TESTS_ASSERTS_H
#define RETICK_TESTS_ASSERTS_H

#include <retick/world.h>

// Runs `work`, and gives the condition of the assert that stopped it, or "" if none did.
const char *failed_assert(void (*work)(rt_world *world), rt_world *world);

#endif
