// A robot replans as it drives, on a costmap in nav2's form: 0 is free, up to 252 is ever nearer to an obstacle,
// 253 would touch one, 254 is one, and 255 is unknown.

#include <math.h>
#include <string.h>

#include "check.h"

enum { SIDE = 60, CELLS = SIDE * SIDE, INSCRIBED = 253, LETHAL = 254, UNKNOWN = 255, STEPS_A_PLAN = 10 };

static const double METRES_A_CELL = 0.05;
static const double SECONDS_A_PLAN = 10;

// What a metre costs. Being a little dearer near obstacles keeps the robot from grazing them.
static double cost_of(uint8_t value) {
    return value >= INSCRIBED ? INFINITY : 1 + 2.0 * value / (INSCRIBED - 1);
}

// As nav2's inflation layer would.
static void add_obstacle(uint8_t *costmap, int row, int col) {
    for (int index = 0; index < CELLS; index++) {
        const double away = hypot(index / SIDE - row, index % SIDE - col);
        double value = (INSCRIBED - 1) * exp((3 - away) / 2);
        if (away <= 3) {
            value = away == 0 ? LETHAL : INSCRIBED;
        }
        if (value > costmap[index]) {
            costmap[index] = (uint8_t)value;
        }
    }
}

static fewest_map *map_of(const uint8_t *costmap) {
    static double costs[CELLS];
    fewest_options *options;
    fewest_map *map;
    for (int index = 0; index < CELLS; index++) {
        costs[index] = cost_of(costmap[index]);
    }
    TRY(fewest_options_new(&options));
    TRY(fewest_options_set_number(options, "moves", 8));
    TRY(fewest_options_set_number(options, "spacing", METRES_A_CELL));
    TRY(fewest_map_from_doubles(SIDE, SIDE, costs, CELLS, options, &map));
    fewest_options_free(options);
    return map;
}

// Sends just the cells that have changed.
static void update(fewest_map *map, const uint8_t *before, const uint8_t *now) {
    static fewest_cell cells[CELLS];
    static double costs[CELLS];
    size_t count = 0;
    for (int index = 0; index < CELLS; index++) {
        if (now[index] != before[index]) {
            cells[count].row = index / SIDE;
            cells[count].col = index % SIDE;
            costs[count++] = cost_of(now[index]);
        }
    }
    TRY(fewest_map_set_many(map, cells, count, costs, count, NULL));
}

static void expect_best(const fewest_path *plan, const uint8_t *costmap, fewest_cell robot, fewest_cell goal) {
    double planned, best;
    fewest_map *fresh = map_of(costmap);
    TRY(fewest_path_cost(plan, &planned));
    TRY(fewest_map_distance(fresh, robot, goal, NULL, &best));
    EXPECT(fabs(planned - best) < 1e-9);
    printf("from %d,%d the plan costs %.2f\n", robot.row, robot.col, planned);
    fewest_map_free(fresh);
}

int main(void) {
    static uint8_t costmap[CELLS], before[CELLS];
    static fewest_cell route[CELLS];
    const fewest_cell goal = {55, 55};
    fewest_cell robot = {8, 5};
    fewest_canceller *deadline;
    fewest_options *in_time;
    int plans = 0;

    memset(costmap, UNKNOWN, 3 * SIDE);
    fewest_map *map = map_of(costmap);
    TRY(fewest_canceller_new(&deadline));
    TRY(fewest_options_new(&in_time));
    TRY(fewest_options_set_canceller(in_time, deadline));

    while (robot.row != goal.row || robot.col != goal.col) {
        fewest_path *plan;
        size_t length;
        TRY(fewest_canceller_cancel_in(deadline, SECONDS_A_PLAN));
        TRY(fewest_map_path(map, robot, goal, in_time, &plan));
        EXPECT(plan != NULL && ++plans < 20);
        expect_best(plan, costmap, robot, goal);
        TRY(fewest_path_cells(plan, route, CELLS, &length));
        fewest_path_free(plan);

        for (size_t step = 0; step <= STEPS_A_PLAN && step < length; step++) {
            robot = route[step];
            EXPECT(costmap[robot.row * SIDE + robot.col] < INSCRIBED);
        }
        // The laser finds something on the way ahead.
        if (length > 3 * STEPS_A_PLAN) {
            memcpy(before, costmap, CELLS);
            add_obstacle(costmap, route[2 * STEPS_A_PLAN].row, route[2 * STEPS_A_PLAN].col);
            update(map, before, costmap);
        }
    }
    EXPECT(plans > 4);

    fewest_options_free(in_time);
    fewest_canceller_free(deadline);
    fewest_map_free(map);
    return 0;
}
