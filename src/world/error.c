#include <retick/error.h>

#define NAME(constant, name, message) name,
#define MESSAGE(constant, name, message) message,

static const char *const names[] = {"Ok", RT_ERRORS(NAME)};
static const char *const messages[] = {"no error", RT_ERRORS(MESSAGE)};

enum { ERROR_COUNT = sizeof names / sizeof *names };

const char *rt_error_name(rt_error error) {
    return (unsigned)error < ERROR_COUNT ? names[error] : "Unknown";
}

const char *rt_error_message(rt_error error) {
    return (unsigned)error < ERROR_COUNT ? messages[error] : "an unknown error";
}
