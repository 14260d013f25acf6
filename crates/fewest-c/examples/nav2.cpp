// A robot replans on a nav2 costmap, in metres. In a planner plugin, `values` is Costmap2D::getCharMap().

#include <fewest_costmap.hpp>
#include <iostream>

int main() {
    std::vector<uint8_t> values(60 * 40);
    fewest::Costmap costmap(values.data(), 60, 40, 0.05, {-1.5, -1.0}, fewest::Options().radius(0.15));
    const fewest::Pose robot{-1.0, 0.01, 0.0}, goal{1.0, 0.01, 1.57};

    values[20 * 60 + 30] = 254;  // The laser finds something on the way.
    costmap.update(values.data());
    if (const auto plan = costmap.plan(robot, goal, fewest::Options().max_turn(45).snap())) {
        for (const auto [x, y, yaw] : plan->poses) {
            std::cout << x << ' ' << y << ' ' << yaw << '\n';
        }
    }
}
