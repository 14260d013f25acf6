// How these examples stop at a failure, or at a wrong answer.

#ifndef CHECK_H
#define CHECK_H

#include <fewest.h>
#include <stdio.h>
#include <stdlib.h>

#define TRY(call) require((call) == FEWEST_OK, #call, __LINE__)
#define EXPECT(claim) require((claim), #claim, __LINE__)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static void require(bool holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s failed. The last message was: %s\n", line, what, fewest_message());
        exit(EXIT_FAILURE);
    }
}

#endif
