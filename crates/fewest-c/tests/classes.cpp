// The classes of fewest.hpp and fewest_costmap.hpp.

#include <fewest_costmap.hpp>

#include <fstream>

#include "check.h"

using fewest::Cell;
using fewest::Cells;
using fewest::Options;

static bool is_near(double a, double b) { return std::fabs(a - b) < 1e-9; }

template <typename Call>
static fewest_status failure_of(Call call) {
    try {
        call();
    } catch (const fewest::Error &error) {
        return error.status;
    }
    return FEWEST_OK;
}

static void questions() {
    const std::vector<uint8_t> tiles = {1, 0, 1, 1, 1, 1};
    fewest::Map map(2, 3, tiles, Options().wall(0));
    EXPECT(map.rows() == 2 && map.cols() == 3 && !map.sees({0, 0}, {0, 2}));
    EXPECT(map.path({0, 0}, {0, 2})->cells() == (Cells{{0, 0}, {1, 0}, {1, 1}, {1, 2}, {0, 2}}));
    EXPECT(!map.path({0, 0}, {0, 2}, Options().avoid({1, 1})) && !map.distance({0, 0}, {0, 2}, Options().limit(3)));
    EXPECT(!map.distance({0, 0}, {0, 2}, Options().no_exit({1, 1})));
    EXPECT(map.distance({0, 0}, {0, 2}, Options().penalty({1, 1}, 2).penalty(Cells{{1, 0}, {1, 2}}, 10)) == 26.0);
    EXPECT(map.in_range({0, 0}, Options().limit(2)).distances == (std::vector{0.0, 1.0, 2.0}));
    EXPECT(map.matrix({{0, 0}, {1, 1}}, {{1, 0}, {0, 2}}) == (std::vector{1.0, 4.0, 1.0, 2.0}));
    EXPECT(map.path_any({{0, 0}, {1, 1}}, {{1, 0}, {0, 2}})->cost() == 1);
    EXPECT(failure_of([&] { map.path({0, 0}, {0, 1}); }) == FEWEST_ON_WALL);
    EXPECT(failure_of([&] { Options().avoid({0, 0}, 2); }) == FEWEST_INVALID);

    auto field = map.field({{0, 2}}, Options().inward());
    map.set({0, 1}, 1);
    field.repair(map);
    EXPECT(field.distance({0, 0}) == 2 && field.path_to({0, 0})->cost() == 2);
    EXPECT(fewest::Map(2, 3, tiles, Options().wall(0).portal({0, 0}, {0, 2}, 1.5)).distance({0, 0}, {0, 2}) == 1.5);
}

static void a_copy_of_options_is_its_own() {
    const auto original = Options().limit(1);
    auto copy = original;
    copy.unset("limit").snap();
    EXPECT(original.has("limit") && !original.has("snap") && !copy.has("limit"));
}

static void calls_without_a_method() {
    const std::vector<uint8_t> tiles = {1, 0, 1, 1, 1, 1};
    auto options = fewest::make<Options>(fewest_options_new);
    fewest::check(fewest_options_set_number(options, "wall", 0));
    auto map = fewest::make<fewest::Map>(fewest_map_from_bytes, 2, 3, tiles.data(), tiles.size(), options);
    auto path = fewest::make<fewest::Path>(fewest_map_path, map, Cell{0, 0}, Cell{0, 2}, nullptr);
    EXPECT(path && fewest::list<Cell>(fewest_path_cells, path).size() == 5);
}

static void agents() {
    const Cells left_and_right = {{0, 0}, {0, 2}}, swapped = {{0, 2}, {0, 0}};
    EXPECT(!fewest::Map(1, 3, std::vector<float>(3, 1)).fleet(left_and_right, swapped));
    const fewest::Map map(2, 3, std::vector<float>(6, 1));
    const auto fleet = map.fleet(left_and_right, swapped);
    EXPECT(fleet->summary().cost == 6 && fleet->summary().makespan == 4 && fleet->summary().lower_bound == 4);
    EXPECT(fleet->cells_at(0) == left_and_right && fleet->cells_at(9) == swapped);
    EXPECT(failure_of([&] { map.fleet(left_and_right, {{0, 0}}); }) == FEWEST_INVALID);

    auto dispatcher = map.dispatcher(left_and_right, left_and_right);
    dispatcher.set_goal(map, 0, {1, 0});
    EXPECT(dispatcher.step(map) == (Cells{{1, 0}, {0, 2}}));
    const auto field = map.field({{0, 1}}, Options().inward());
    const auto together = field.next_steps(left_and_right), apart = field.next_steps(left_and_right, true);
    EXPECT(together[0] == together[1] && apart[0] != apart[1]);
}

// Three floors of 2 rows and 4 columns, so the second has the rows 2 and 3.
static void floors() {
    const auto with_stairs = Options().floors().portal({1, 3}, {2, 3}, 5);
    fewest::Map house(2, 4, std::vector<float>(24, 1), with_stairs);
    EXPECT(house.rows() == 6 && house.cols() == 4 && !house.path({1, 0}, {4, 0}));
    EXPECT(house.path({1, 2}, {2, 1})->cells() == (Cells{{1, 2}, {1, 3}, {2, 3}, {2, 2}, {2, 1}}));
    EXPECT(house.distance({1, 0}, {2, 0}) == 11.0 && !house.distance({2, 0}, {1, 0}));
    EXPECT(house.distance({1, 0}, {2, 0}, Options().avoid({2, 1})) == 13.0);
    EXPECT(house.distance({2, -5}, {3, 0}, Options().snap()) == 1.0);
    EXPECT(house.distance({-3, 0}, {1, 0}, Options().snap()) == 1.0);
    EXPECT(house.in_range({4, 0}, Options().limit(0)).cells == (Cells{{4, 0}}));
    EXPECT(failure_of([&] { house.path({0, 0}, {6, 0}); }) == FEWEST_OFF_MAP);
    EXPECT(failure_of([&] { fewest::Map(2, 4, std::vector<float>(23, 1), with_stairs); }) == FEWEST_INVALID);

    auto field = house.field({{2, 0}}, Options().inward());
    EXPECT(field.next_steps({{1, 3}, {3, 0}}) == (Cells{{2, 3}, {2, 0}}));
    house.set({2, 1}, 2);
    field.repair(house);
    EXPECT(field.distance({2, 2}) == 3 && field.path_to({3, 0})->cells() == (Cells{{3, 0}, {2, 0}}));
    const auto fleet = house.fleet({{1, 3}, {5, 0}}, {{2, 3}, {4, 0}}, Options().ignore_costs());
    EXPECT(fleet->cells_at(1) == (Cells{{2, 3}, {4, 0}}));

    std::ofstream("house.txt") << "2 2 4\n....\n....\n....\n....\n";
    EXPECT(fewest::Map::read("house.txt", with_stairs).distance({1, 0}, {2, 0}) == 11.0);
}

static void costmaps() {
    const double quarter = std::acos(0.0);
    std::vector<uint8_t> values(8 * 5);
    fewest::Costmap costmap(values.data(), 8, 5, 0.5, {10, -1});
    const fewest::Pose start{10.3, -0.7, quarter}, goal{13.9, -0.7, 3};
    auto plan = costmap.plan(start, goal);
    EXPECT(is_near(plan->cost, 3.5) && plan->poses.size() == 8 && plan->poses[0].yaw == 0 && plan->poses[7].yaw == 3);
    EXPECT(is_near(plan->poses[0].x, 10.25) && is_near(plan->poses[0].y, -0.75));
    // It faces along y, so its first step cannot be along x.
    EXPECT(is_near(costmap.plan(start, goal, Options().max_turn(45))->poses[0].yaw, quarter / 2));

    for (size_t row = 0; row < 4; row++) {
        values[row * 8 + 4] = 254;
    }
    EXPECT(costmap.update(values.data()) == 4);
    values[4] = 255;
    values[4 * 8 + 4] = 126;
    EXPECT(costmap.update(values.data()) == 1);
    EXPECT(is_near(costmap.plan(start, goal)->cost, fewest::Costmap(values.data(), 8, 5, 0.5, {10, -1}).plan(start, goal)->cost));
    EXPECT(costmap.plan(start, goal)->cost > 6);
    values[4 * 8 + 4] = 253;
    costmap.update(values.data());
    EXPECT(!costmap.plan(start, goal));
    EXPECT(failure_of([&] { costmap.plan({0, 0}, goal); }) == FEWEST_OFF_MAP);

    const std::vector<uint8_t> open(8 * 5);
    plan = fewest::Costmap(open.data(), 8, 5, 0.5, {10, -1}, Options().moves("any")).plan(start, {12.3, 0.8});
    EXPECT(plan->poses.size() == 2 && is_near(plan->cost, 2.5) && is_near(plan->poses[0].yaw, std::atan2(3, 4)));
}

int main() {
    questions();
    a_copy_of_options_is_its_own();
    calls_without_a_method();
    agents();
    floors();
    costmaps();
}
