// A robot's costmap, as nav2 keeps it in memory. Poses go in and come out in metres, with a yaw.

#ifndef FEWEST_COSTMAP_HPP
#define FEWEST_COSTMAP_HPP

#include <array>
#include <functional>

#include "fewest.hpp"

namespace fewest {

// In the map's frame. The yaw is in radians, anticlockwise from the x axis.
struct Pose {
    double x, y, yaw = 0;
};

struct Plan {
    double cost;
    std::vector<Pose> poses;
};

// What a metre costs. 0 is free, and up to 252 is ever nearer to an obstacle, which keeps the robot from grazing it.
// 253 would touch an obstacle, 254 is one, and 255 is unknown.
inline double nav2_cost(uint8_t value) { return value >= 253 ? INFINITY : 1 + 2.0 * value / 252; }

class Costmap {
public:
    // `values` has width * height bytes, row by row from the least y. `origin` is the outer corner of the first.
    // The moves are 8 unless the options have others, and a radius is in metres.
    Costmap(const uint8_t *values, size_t width, size_t height, double resolution, Point origin, Options options = {},
            const std::function<double(uint8_t)> &cost_of = nav2_cost)
        : last(values, values + width * height), cols(width), metres_a_cell(resolution), corner(origin) {
        for (size_t value = 0; value < costs.size(); value++) {
            costs[value] = cost_of(static_cast<uint8_t>(value));
        }
        std::vector<double> cells(last.size());
        for (size_t index = 0; index < last.size(); index++) {
            cells[index] = costs[last[index]];
        }
        if (!options.has("moves")) {
            options.moves(8);
        }
        options.world().transform(std::vector{origin.x, resolution, 0.0, origin.y, 0.0, resolution});
        grid = Map(height, width, cells, options);
    }

    // Takes a whole new costmap of the same size and origin, and edits just the cells whose cost differs.
    // Returns how many there were.
    size_t update(const uint8_t *values) {
        Cells cells;
        std::vector<double> new_costs;
        for (size_t index = 0; index < last.size(); index++) {
            if (values[index] != last[index] && costs[values[index]] != costs[last[index]]) {
                cells.push_back({static_cast<int32_t>(index / cols), static_cast<int32_t>(index % cols)});
                new_costs.push_back(costs[values[index]]);
            }
        }
        if (!cells.empty()) {
            grid.set_many(cells, new_costs);
        }
        last.assign(values, values + last.size());
        return cells.size();
    }

    // A best route: a pose for each cell, or with the moves "any" or "smooth" for each point of the line. Each pose faces
    // the next, and the last has the goal's yaw. Where the options price or limit turning, it starts from the start's yaw.
    std::optional<Plan> plan(Pose start, Pose goal, Options options = {}) const {
        options.unset("from").unset("to").from(Point{start.x, start.y}).to(Point{goal.x, goal.y});
        const bool has_turns =
            options.has("turn") || options.has("max_turn") || options.has("fewest_turns") || options.has("run");
        if (has_turns && !options.has("facing")) {
            // A heading is clockwise from the row before, which lies toward the least y.
            options.facing(90 + start.yaw * 180 / std::acos(-1.0));
        }
        const auto path = make<Path>(fewest_map_path_any, grid, nullptr, FEWEST_UNLISTED, nullptr, FEWEST_UNLISTED, options);
        return path ? std::optional(Plan{path.cost(), poses_of(path, goal.yaw)}) : std::nullopt;
    }

    // For the other questions. Its rows are the costmap's.
    const Map &map() const { return grid; }

private:
    std::vector<Pose> poses_of(const Path &path, double last_yaw) const {
        auto line = path.points();
        for (const Cell cell : line.empty() ? path.cells() : Cells()) {
            line.push_back({static_cast<double>(cell.row), static_cast<double>(cell.col)});
        }
        std::vector<Pose> poses;
        for (const auto [row, col] : line) {
            const Pose pose{corner.x + (col + 0.5) * metres_a_cell, corner.y + (row + 0.5) * metres_a_cell, last_yaw};
            if (!poses.empty()) {
                poses.back().yaw = std::atan2(pose.y - poses.back().y, pose.x - poses.back().x);
            }
            poses.push_back(pose);
        }
        return poses;
    }

    std::vector<uint8_t> last;
    std::array<double, 256> costs{};
    size_t cols;
    double metres_a_cell;
    Point corner;
    Map grid;
};

}  // namespace fewest

#endif
