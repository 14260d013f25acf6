// A game loop. One field steers a crowd to the exit, and is repaired whenever a door opens or closes.

#include <math.h>
#include <string.h>

#include "check.h"

enum { ROWS = 7, COLS = 15, TICKS_A_SWING = 9, MOST_TICKS = 200 };

static const char LEVEL[] =
    "u..u...#.......\n"
    ".......D.......\n"
    "..u.99.#..###..\n"
    "....99.#....#.E\n"
    "u...99.#..###..\n"
    ".......D.......\n"
    "..u....#.......\n";

static bool is_same(fewest_cell a, fewest_cell b) {
    return a.row == b.row && a.col == b.col;
}

static fewest_map *load_level(void) {
    fewest_options *options;
    fewest_map *map;
    TRY(fewest_options_new(&options));
    TRY(fewest_options_set_text(options, "legend", "u=1,D=1"));
    TRY(fewest_options_set_number(options, "moves", 8));
    TRY(fewest_map_parse("level", (const uint8_t *)LEVEL, strlen(LEVEL), options, &map));
    fewest_options_free(options);
    return map;
}

static fewest_field *field_toward(const fewest_map *map, fewest_cell goal) {
    fewest_options *options;
    fewest_field *field;
    TRY(fewest_options_new(&options));
    TRY(fewest_options_set_switch(options, "inward", true));
    TRY(fewest_map_field(map, &goal, 1, options, &field));
    fewest_options_free(options);
    return field;
}

static void expect_as_new(const fewest_field *repaired, const fewest_map *map, fewest_cell goal) {
    double distances[2][ROWS * COLS];
    fewest_field *fresh = field_toward(map, goal);
    TRY(fewest_field_distances(repaired, distances[0], ROWS * COLS));
    TRY(fewest_field_distances(fresh, distances[1], ROWS * COLS));
    EXPECT(memcmp(distances[0], distances[1], sizeof distances[0]) == 0);
    fewest_field_free(fresh);
}

static size_t count_at(fewest_cell place, const fewest_cell *crowd, size_t units) {
    size_t count = 0;
    for (size_t unit = 0; unit < units; unit++) {
        count += is_same(crowd[unit], place);
    }
    return count;
}

int main(void) {
    fewest_map *map = load_level();
    fewest_cell crowd[16], doors[2], gate;
    size_t units, count;
    TRY(fewest_map_find(map, "u", crowd, COUNT(crowd), &units));
    TRY(fewest_map_find(map, "D", doors, COUNT(doors), &count));
    TRY(fewest_map_find(map, "E", &gate, 1, &count));
    fewest_field *field = field_toward(map, gate);

    int tick = 0;
    for (; count_at(gate, crowd, units) < units && tick < MOST_TICKS; tick++) {
        const fewest_cell shut = doors[tick / TICKS_A_SWING % 2];
        const fewest_cell open = doors[1 - tick / TICKS_A_SWING % 2];
        if (tick % TICKS_A_SWING == 0) {
            TRY(fewest_map_set(map, open, 1));
            TRY(fewest_map_set(map, shut, INFINITY));
            TRY(fewest_field_repair(field, map));
            expect_as_new(field, map, gate);
        }
        // Whoever is caught in a door waits there, but no one walks into it.
        const size_t caught = count_at(shut, crowd, units);
        TRY(fewest_field_next_steps(field, crowd, units));
        EXPECT(count_at(shut, crowd, units) == caught);
    }
    printf("%zu units were out after %d ticks\n", units, tick);
    EXPECT(units == 5 && count_at(gate, crowd, units) == units);

    fewest_field_free(field);
    fewest_map_free(map);
    return 0;
}
