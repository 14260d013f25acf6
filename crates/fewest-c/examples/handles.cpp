// From C++: nothing to free, and failures as exceptions.

#include <fewest.hpp>
#include <iostream>

int main() {
    const std::vector<uint8_t> tiles = {1, 0, 1, 1, 1, 1};
    auto options = fewest::make<fewest::Options>(fewest_options_new);
    fewest::check(fewest_options_set_number(options, "wall", 0));
    auto map = fewest::make<fewest::Map>(fewest_map_from_bytes, 2, 3, tiles.data(), tiles.size(), options);

    auto path = fewest::make<fewest::Path>(fewest_map_path, map, fewest_cell{0, 0}, fewest_cell{0, 2}, nullptr);
    if (!path || fewest::list<fewest_cell>(fewest_path_cells, path).size() != 5) {
        return 1;
    }
    try {
        fewest::make<fewest::Path>(fewest_map_path, map, fewest_cell{0, 0}, fewest_cell{0, 1}, nullptr);
    } catch (const fewest::Error &error) {
        std::cout << error.what() << '\n';
        return error.status == FEWEST_ON_WALL ? 0 : 1;
    }
    return 1;
}
