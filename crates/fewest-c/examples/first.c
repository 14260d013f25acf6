// A path round a wall.

#include <math.h>

#include "check.h"

int main(void) {
    const float costs[] = {1, 1, 1, 1, INFINITY, 5};
    const fewest_cell start = {0, 0};
    const fewest_cell goal = {1, 2};
    fewest_map *map;
    fewest_path *path;
    fewest_cell cells[6];
    size_t count;
    double cost;

    TRY(fewest_map_from_floats(2, 3, costs, COUNT(costs), NULL, &map));
    TRY(fewest_map_path(map, start, goal, NULL, &path));
    TRY(fewest_path_cost(path, &cost));
    TRY(fewest_path_cells(path, cells, COUNT(cells), &count));
    printf("%g, over %zu cells\n", cost, count);
    EXPECT(cost == 7 && count == 4 && cells[2].row == 0 && cells[2].col == 2);

    fewest_path_free(path);
    fewest_map_free(map);
    return 0;
}
