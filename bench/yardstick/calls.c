// Times calls of the C library for bench/src/c_calls.rs, which does the same work from Rust.
// `calls MAP PAIRS WORK` prints the best seconds of a few rounds, and then the sum of the answers.

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <string.h>
#include <time.h>

#include "check.h"

enum { ROUNDS = 5, MOST_PAIRS = 2000, FIELDS = 4 };

static fewest_map *map;
static fewest_options *one_thread, *limited;
static fewest_cell starts[MOST_PAIRS], goals[MOST_PAIRS], *cells;
static size_t pairs, rows, cols;
static double *numbers;

static double distances_with(const fewest_options *options) {
    double sum = 0, distance;
    for (size_t pair = 0; pair < pairs; pair++) {
        TRY(fewest_map_distance(map, starts[pair], goals[pair], options, &distance));
        sum += distance;
    }
    return sum;
}

static double distances(void) {
    return distances_with(NULL);
}

static double limited_distances(void) {
    return distances_with(limited);
}

static double paths(void) {
    size_t sum = 0, count;
    for (size_t pair = 0; pair < pairs; pair++) {
        fewest_path *path;
        TRY(fewest_map_path(map, starts[pair], goals[pair], NULL, &path));
        TRY(fewest_path_cells(path, cells, rows * cols, &count));
        fewest_path_free(path);
        sum += count;
    }
    return sum;
}

static double batch(void) {
    double sum = 0;
    TRY(fewest_map_distances(map, starts, goals, pairs, one_thread, numbers));
    for (size_t pair = 0; pair < pairs; pair++) {
        sum += numbers[pair];
    }
    return sum;
}

static double fields(void) {
    double sum = 0;
    for (size_t pair = 0; pair < FIELDS; pair++) {
        fewest_field *field;
        TRY(fewest_map_field(map, &starts[pair], 1, one_thread, &field));
        TRY(fewest_field_distances(field, numbers, rows * cols));
        fewest_field_free(field);
        sum += numbers[goals[pair].row * cols + goals[pair].col];
    }
    return sum;
}

static const struct {
    const char *name;
    double (*run)(void);
} WORKS[] = {{"distances", distances}, {"limited", limited_distances}, {"paths", paths}, {"batch", batch}, {"fields", fields}};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void load(const char *map_file, const char *pairs_file) {
    FILE *list = fopen(pairs_file, "r");
    EXPECT(list != NULL);
    while (pairs < MOST_PAIRS &&
           fscanf(list, "%d %d %d %d", &starts[pairs].row, &starts[pairs].col, &goals[pairs].row, &goals[pairs].col) == 4) {
        pairs++;
    }
    fclose(list);
    TRY(fewest_map_read(map_file, NULL, &map));
    TRY(fewest_map_shape(map, &rows, &cols));
    cells = calloc(rows * cols, sizeof *cells);
    numbers = calloc(rows * cols + pairs, sizeof *numbers);
    TRY(fewest_options_new(&one_thread));
    TRY(fewest_options_set_number(one_thread, "threads", 1));
    TRY(fewest_options_new(&limited));
    TRY(fewest_options_set_number(limited, "limit", 1e9));
}

int main(int count, char **arguments) {
    EXPECT(count == 4);
    load(arguments[1], arguments[2]);
    for (size_t work = 0; work < COUNT(WORKS); work++) {
        if (strcmp(WORKS[work].name, arguments[3]) == 0) {
            double best = INFINITY, sum = 0;
            for (int round = 0; round < ROUNDS; round++) {
                const double began = now();
                sum = WORKS[work].run();
                best = fmin(best, now() - began);
            }
            printf("%.9f %.17g\n", best, sum);
        }
    }
    return 0;
}
