// What the header promises, from C. tests/test_c.py runs it against the installed library.

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "check.h"

#define REFUSED(call, status, words) require((call) == (status) && strstr(fewest_message(), (words)), #call, __LINE__)
#define AT(row, col) ((fewest_cell){(row), (col)})

static fewest_map *open_ground(size_t rows, size_t cols, const fewest_options *options) {
    uint8_t *costs = memset(malloc(rows * cols), 1, rows * cols);
    fewest_map *map;
    TRY(fewest_map_from_bytes(rows, cols, costs, rows * cols, options, &map));
    free(costs);
    return map;
}

static fewest_options *new_options(void) {
    fewest_options *options;
    TRY(fewest_options_new(&options));
    return options;
}

static double distance(const fewest_map *map, fewest_cell start, fewest_cell goal, const fewest_options *options) {
    double found;
    TRY(fewest_map_distance(map, start, goal, options, &found));
    return found;
}

static void nulls_and_sizes_are_errors(void) {
    const int32_t costs[] = {1, 0, 1, 1};
    fewest_map *map = open_ground(2, 2, NULL);
    fewest_map *failed = map;
    fewest_field *field;
    fewest_path *path;
    fewest_cell cells[2] = {{0, 0}, {1, 1}};
    double numbers[5];
    size_t count;

    REFUSED(fewest_map_from_ints(2, 2, NULL, 4, NULL, &failed), FEWEST_INVALID, "`costs` is NULL");
    EXPECT(failed == NULL);
    REFUSED(fewest_map_from_ints(2, 2, costs, 3, NULL, &failed), FEWEST_INVALID, "4 costs, not 3");
    REFUSED(fewest_map_from_ints(2, 2, costs, (size_t)-4, NULL, &failed), FEWEST_INVALID, "negative");
    REFUSED(fewest_map_from_ints(SIZE_MAX, SIZE_MAX, costs, 4, NULL, &failed), FEWEST_TOO_LARGE, "");
    REFUSED(fewest_map_from_ints(2, 2, costs, 4, NULL, &failed), FEWEST_INVALID, "`wall = 0`");
    REFUSED(fewest_map_read("\xff", NULL, &failed), FEWEST_INVALID, "not UTF-8");
    REFUSED(fewest_map_parse("a.csv", (const uint8_t *)"1,1\n1\n", 6, NULL, &failed), FEWEST_BAD_FILE, "a.csv:2");
    REFUSED(fewest_map_path(map, AT(-1, 0), AT(1, 1), NULL, &path), FEWEST_OFF_MAP, "-1,0");
    REFUSED(fewest_map_set(map, AT(0, -1), 1), FEWEST_OFF_MAP, "0,-1");
    REFUSED(fewest_map_set(map, AT(0, 0), -1), FEWEST_INVALID, "-1");
    REFUSED(fewest_map_matrix(map, cells, 2, cells, 2, NULL, numbers, 3), FEWEST_INVALID, "room for 3, but there are 4");

    TRY(fewest_map_field(map, cells, 1, NULL, &field));
    REFUSED(fewest_field_distances(field, numbers, 5), FEWEST_INVALID, "room for 5");
    REFUSED(fewest_field_distances(field, NULL, 4), FEWEST_INVALID, "NULL");
    REFUSED(fewest_field_distance(field, AT(2, 0), numbers), FEWEST_OFF_MAP, "2,0");
    REFUSED(fewest_field_next_steps(field, &AT(0, -3), 1), FEWEST_OFF_MAP, "0,-3");
    TRY(fewest_field_path_to(field, AT(1, 1), &path));
    REFUSED(fewest_path_cells(path, cells, 2, &count), FEWEST_INVALID, "room for 2");
    EXPECT(count == 3);

    // No handle needs another.
    fewest_map_free(map);
    TRY(fewest_field_distance(field, AT(1, 1), numbers));
    fewest_field_free(field);
    TRY(fewest_path_cost(path, numbers + 1));
    EXPECT(numbers[0] == 2 && numbers[1] == 2);
    fewest_path_free(path);
}

static void options_are_checked_and_kept(void) {
    fewest_options *options = new_options();
    fewest_map *map = open_ground(2, 3, NULL);
    fewest_path *path;
    double found;
    REFUSED(fewest_options_set_number(options, "move", 8), FEWEST_INVALID, "no option 'move'");
    TRY(fewest_options_set_number(options, "moves", 8));
    REFUSED(fewest_map_distance(map, AT(0, 0), AT(0, 2), options, &found), FEWEST_INVALID, "option of a map");
    REFUSED(fewest_map_prepare(map, options), FEWEST_INVALID, "`moves` is no option");
    TRY(fewest_options_unset(options, "moves"));

    TRY(fewest_options_add_cells(options, "avoid", &AT(0, 1), 1));
    EXPECT(distance(map, AT(0, 0), AT(0, 2), options) == 4);
    TRY(fewest_options_add_cells(options, "avoid", &AT(1, 1), 1));
    TRY(fewest_map_path(map, AT(0, 0), AT(0, 2), options, &path));
    EXPECT(path == NULL);
    TRY(fewest_options_unset(options, "avoid"));

    TRY(fewest_options_add_door(options, &AT(0, 2), 1, &AT(1, 0), 1));
    EXPECT(distance(map, AT(0, 0), AT(0, 2), options) == 4);
    TRY(fewest_options_add_cells(options, "from", &AT(0, 1), 1));
    REFUSED(fewest_map_distance(map, AT(0, 0), AT(0, 2), options, &found), FEWEST_INVALID, "the option `from`");
    TRY(fewest_map_path_any(map, NULL, FEWEST_UNLISTED, &AT(0, 2), 1, options, &path));
    TRY(fewest_path_cost(path, &found));
    EXPECT(found == 5);
    fewest_path_free(path);
    fewest_map_free(map);
    fewest_options_free(options);
}

static void count_notice(fewest_level level, const char *message, void *count) {
    EXPECT(level == FEWEST_NOTE && strstr(message, "was snapped"));
    ++*(int *)count;
}

// What options come to is worked out when they are first used, and must not outlive a change.
static void options_hold_from_call_to_call(void) {
    fewest_options *options = new_options();
    fewest_map *map = open_ground(2, 3, NULL), *walled = open_ground(2, 3, NULL);
    fewest_canceller *canceller;
    double found;
    int notices = 0;
    TRY(fewest_map_set(walled, AT(0, 2), INFINITY));

    TRY(fewest_options_set_number(options, "limit", 2));
    EXPECT(distance(map, AT(0, 0), AT(0, 2), options) == 2);
    EXPECT(distance(map, AT(0, 0), AT(1, 2), options) == INFINITY);
    REFUSED(fewest_map_distance(walled, AT(0, 0), AT(0, 2), options, &found), FEWEST_ON_WALL, "0,2");
    TRY(fewest_options_unset(options, "limit"));
    EXPECT(distance(map, AT(0, 0), AT(1, 2), options) == 3);
    TRY(fewest_options_set_number(options, "turn", 10));
    EXPECT(distance(map, AT(0, 0), AT(1, 2), options) == 13);

    TRY(fewest_options_set_switch(options, "snap", true));
    TRY(fewest_options_on_notice(options, count_notice, &notices));
    TRY(fewest_map_distances(map, &AT(0, 0), &AT(1, 2), 1, options, &found));
    EXPECT(found == 13 && notices == 0);
    EXPECT(distance(map, AT(-1, 0), AT(1, 2), options) == 13 && notices == 1);
    EXPECT(distance(map, AT(-1, 0), AT(1, 2), options) == 13 && notices == 2);
    TRY(fewest_options_unset(options, "snap"));

    TRY(fewest_canceller_new(&canceller));
    TRY(fewest_options_set_canceller(options, canceller));
    EXPECT(distance(map, AT(0, 0), AT(0, 2), options) == 2);
    TRY(fewest_canceller_cancel_in(canceller, 0));
    REFUSED(fewest_map_distance(map, AT(0, 0), AT(0, 2), options, &found), FEWEST_STOPPED, "");
    TRY(fewest_options_set_canceller(options, NULL));
    EXPECT(distance(map, AT(0, 0), AT(0, 2), options) == 2);
    fewest_canceller_free(canceller);
    fewest_options_free(options);
    fewest_map_free(map);
    fewest_map_free(walled);
}

static void edges_and_the_parts_of_a_path(void) {
    const double toll = 0.5;
    fewest_options *options = new_options();
    TRY(fewest_options_add_pairs(options, "fence", &AT(0, 0), &AT(0, 1), NULL, 1));
    TRY(fewest_options_add_pairs(options, "portal", &AT(1, 1), &AT(0, 8), &toll, 1));
    TRY(fewest_options_add_one_way(options, "east", &AT(1, 0), 1));
    fewest_map *map = open_ground(2, 9, options);
    fewest_path *path;
    double numbers[18];
    size_t indexes[4], count;
    bool holds;

    TRY(fewest_map_path_any(map, &AT(0, 0), 1, (fewest_cell[]){{1, 5}, {0, 8}}, 2, NULL, &path));
    TRY(fewest_path_costs(path, numbers, 4, &count));
    EXPECT(count == 4 && numbers[2] == 2 && numbers[3] == 2.5);
    TRY(fewest_path_headings(path, numbers, 4, &count));
    EXPECT(numbers[0] == 180 && numbers[1] == 90);
    TRY(fewest_path_portals(path, indexes, 4, &count));
    EXPECT(count == 1 && indexes[0] == 2);
    TRY(fewest_path_goal_index(path, indexes));
    EXPECT(indexes[0] == 1);
    fewest_path_free(path);

    EXPECT(distance(map, AT(1, 0), AT(0, 0), NULL) == INFINITY);
    TRY(fewest_map_sees(map, AT(0, 0), AT(0, 2), &holds));
    EXPECT(!holds);
    TRY(fewest_map_set_fence(map, AT(0, 0), AT(0, 1), false));
    TRY(fewest_map_set_edge(map, AT(0, 0), AT(0, 1), &toll));
    EXPECT(distance(map, AT(0, 0), AT(0, 1), NULL) == 0.5);
    TRY(fewest_map_set_edge(map, AT(0, 0), AT(0, 1), NULL));
    TRY(fewest_map_set_portal(map, AT(0, 0), AT(1, 2), &toll));
    EXPECT(distance(map, AT(0, 0), AT(1, 2), NULL) == 0.5);
    TRY(fewest_map_set_portal(map, AT(0, 0), AT(1, 2), NULL));
    TRY(fewest_map_set_value(map, AT(0, 1), 4));
    EXPECT(distance(map, AT(0, 0), AT(0, 1), NULL) == 4);
    TRY(fewest_map_set_cost(map, AT(0, 1), 2));
    EXPECT(distance(map, AT(0, 0), AT(0, 1), NULL) == 2);
    TRY(fewest_map_fill(map, AT(0, 1), AT(1, 2), 3));
    TRY(fewest_map_costs(map, numbers, 18));
    EXPECT(distance(map, AT(0, 0), AT(0, 1), NULL) == 3 && numbers[11] == 3 && numbers[12] == 1);
    fewest_map_free(map);
    fewest_options_free(options);
}

static void batches_fields_and_the_index(void) {
    const fewest_cell starts[] = {{0, 0}, {0, 3}}, goals[] = {{0, 2}, {0, 5}};
    fewest_options *near = new_options();
    fewest_map *map = open_ground(1, 6, NULL), *other = open_ground(1, 6, NULL);
    fewest_path *paths[2];
    fewest_field *field, *fled;
    fewest_cell cells[6] = {{0, 1}};
    double costs[6];
    int32_t labels[6], flow[6];
    size_t count;
    bool is_prepared;

    TRY(fewest_map_prepare(map, NULL));
    TRY(fewest_map_index_bytes(map, NULL, 0, &count));
    uint8_t *index = malloc(count);
    TRY(fewest_map_index_bytes(map, index, count, &count));
    TRY(fewest_map_load_index(other, index, count));
    TRY(fewest_map_is_prepared(other, &is_prepared));
    EXPECT(is_prepared);
    TRY(fewest_map_set(map, AT(0, 4), INFINITY));
    REFUSED(fewest_map_load_index(map, index, count), FEWEST_BAD_INDEX, "");
    free(index);

    TRY(fewest_map_distances(map, starts, goals, 2, NULL, costs));
    EXPECT(costs[0] == 2 && costs[1] == INFINITY);
    TRY(fewest_map_matrix(map, starts, 2, goals, 2, NULL, costs, 4));
    EXPECT(costs[0] == 2 && costs[1] == INFINITY && costs[2] == 1);
    TRY(fewest_map_paths(map, starts, goals, 2, NULL, paths));
    EXPECT(paths[0] != NULL && paths[1] == NULL);
    fewest_path_free(paths[0]);
    fewest_path_free(paths[1]);

    TRY(fewest_map_field(map, starts, 2, NULL, &field));
    TRY(fewest_field_labels(field, labels, 6));
    TRY(fewest_field_flow(field, flow, 6));
    EXPECT(labels[1] == 0 && labels[2] == 1 && labels[5] == -1 && flow[1] == 0 && flow[2] == 3);
    REFUSED(fewest_field_repair(field, other), FEWEST_INVALID, "came from");
    fewest_field_free(field);
    TRY(fewest_map_field(map, starts, 1, NULL, &field));
    TRY(fewest_field_flee(field, 1.2, &fled));
    TRY(fewest_field_next_steps(fled, cells, 1));
    EXPECT(cells[0].col == 2);
    TRY(fewest_options_set_number(near, "limit", 1));
    TRY(fewest_map_in_range(map, goals, 1, near, cells, costs, 6, &count));
    EXPECT(count == 3 && cells[0].col == 2 && costs[2] == 1);
    fewest_field_free(field);
    fewest_field_free(fled);
    fewest_options_free(near);
    fewest_map_free(map);
    fewest_map_free(other);
}

static void points_in_the_world(void) {
    const char land[] = "ncols 2\nnrows 1\nxllcorner 100\nyllcorner 50\ncellsize 10\n1 1\n";
    fewest_map *map;
    fewest_cell cell;
    fewest_point point;
    TRY(fewest_map_parse("land.asc", (const uint8_t *)land, strlen(land), NULL, &map));
    TRY(fewest_map_cell_at(map, (fewest_point){119, 51}, &cell));
    TRY(fewest_map_point_of(map, cell, &point));
    EXPECT(cell.col == 1 && point.x == 115 && point.y == 55);
    REFUSED(fewest_map_cell_at(map, (fewest_point){0, 0}, &cell), FEWEST_OFF_MAP, "");
    fewest_map_free(map);
}

// An edit takes the lock that the call which told of this had.
static void edit_on_notice(fewest_level level, const char *message, void *map) {
    EXPECT(level == FEWEST_NOTE && strstr(message, "-1,0 was snapped"));
    TRY(fewest_map_set(map, AT(0, 1), 5));
}

static void a_listener_may_call_again(void) {
    fewest_map *map = open_ground(1, 2, NULL);
    fewest_options *options = new_options();
    TRY(fewest_options_set_switch(options, "snap", true));
    TRY(fewest_options_on_notice(options, edit_on_notice, map));
    EXPECT(distance(map, AT(-1, 0), AT(0, 1), options) == 1);
    EXPECT(distance(map, AT(0, 0), AT(0, 1), NULL) == 5);
    fewest_options_free(options);
    fewest_map_free(map);
}

static void calls_are_cancelled(void) {
    fewest_map *map = open_ground(700, 700, NULL);
    fewest_options *options = new_options();
    fewest_canceller *canceller;
    fewest_field *field;
    TRY(fewest_canceller_new(&canceller));
    TRY(fewest_options_set_canceller(options, canceller));
    TRY(fewest_map_field(map, &AT(0, 0), 1, options, &field));

    // A repair does not look before it begins, so this one is stopped within its search.
    TRY(fewest_canceller_cancel_in(canceller, 0));
    TRY(fewest_map_fill(map, AT(0, 0), AT(1, 1), 2));
    REFUSED(fewest_field_repair(field, map), FEWEST_STOPPED, "");
    REFUSED(fewest_map_prepare(map, options), FEWEST_STOPPED, "");
    REFUSED(fewest_map_set_many(map, &AT(0, 1), 1, &(double){9}, 1, options), FEWEST_STOPPED, "");
    REFUSED(fewest_canceller_cancel_in(canceller, NAN), FEWEST_INVALID, "seconds");
    TRY(fewest_canceller_cancel_in(canceller, INFINITY));
    fewest_canceller_free(canceller);
    EXPECT(distance(map, AT(0, 0), AT(0, 1), options) == 2);
    fewest_field_free(field);
    fewest_options_free(options);
    fewest_map_free(map);
}

static void *ask_often(void *map) {
    for (int round = 0; round < 200; round++) {
        const double found = distance(map, AT(0, 0), AT(0, 2), NULL);
        EXPECT(found == 2 || found == 4);
    }
    EXPECT(strcmp(fewest_message(), "") == 0);
    return NULL;
}

static void threads_share_a_map(void) {
    fewest_map *map = open_ground(2, 3, NULL);
    pthread_t threads[3];
    for (size_t thread = 0; thread < COUNT(threads); thread++) {
        EXPECT(pthread_create(&threads[thread], NULL, ask_often, map) == 0);
    }
    for (int round = 0; round < 200; round++) {
        TRY(fewest_map_set(map, AT(0, 1), round % 2 ? 1 : INFINITY));
    }
    for (size_t thread = 0; thread < COUNT(threads); thread++) {
        pthread_join(threads[thread], NULL);
    }
    fewest_map_free(map);
}

int main(void) {
    nulls_and_sizes_are_errors();
    options_are_checked_and_kept();
    options_hold_from_call_to_call();
    edges_and_the_parts_of_a_path();
    batches_fields_and_the_index();
    points_in_the_world();
    a_listener_may_call_again();
    calls_are_cancelled();
    threads_share_a_map();
    return 0;
}
