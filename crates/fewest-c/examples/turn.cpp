// From C++: an archer's turn. There is nothing to free, and a failure is an exception.

#include <fewest.hpp>
#include <iostream>

int main() {
    const std::vector<uint8_t> tiles = {1, 0, 1, 1,  //
                                        1, 1, 1, 1,  //
                                        1, 1, 1, 1};
    const fewest::Map map(3, 4, tiles, fewest::Options().wall(0));
    const auto in_range = fewest::Options().within(2).in_sight().penalty({1, 1}, 5);
    if (const auto path = map.path({0, 0}, {0, 3}, in_range)) {
        std::cout << path->cost() << ", over " << path->cells().size() << " cells\n";
    }
}
