// fewest: exact, very fast shortest paths on grids. This header is generated from crates/fewest-c/src.
//
// Status.   Every call that can fail returns a fewest_status, and fewest_message tells why it failed. No path is an
//           answer: the status is FEWEST_OK, and the path is NULL or the cost INFINITY.
// Pointers. Each is NULL, or points at as many items as its count says. NULL is an error, except for options, for
//           an array of no items, and for what is freed. An array that is written overlaps no other argument.
// Lists.    A call with a `capacity` always sets `count`. With NULL and 0 it does no more; a smaller buffer is an error.
// Owners.   What you pass is copied, or not kept. Each handle is yours, until its own _free, and needs no other to
//           outlive it. A call that fails sets its new handle to NULL.
// Threads.  Any thread may use any handle, and many may at once; an edit waits for the searches of its map. Only
//           changing a fewest_options, and freeing a handle, must not overlap another use of that handle.

#ifndef FEWEST_H
#define FEWEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The count, after NULL, of starts or goals that a call does not list. They are then those of the option "from" or
// "to", or else those that the map's file marks. A batch lists its own.
#define FEWEST_UNLISTED SIZE_MAX

// How a call went. The failures are the kinds that errors have in every language, and more may be added.
enum fewest_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    FEWEST_OK = 0,
    // A cost, an option, a size or a pointer makes no sense.
    FEWEST_INVALID = 1,
    // A place is not on the map.
    FEWEST_OFF_MAP = 2,
    // A start or a goal is a wall.
    FEWEST_ON_WALL = 3,
    // The input or the search is past a limit.
    FEWEST_TOO_LARGE = 4,
    // The system refused memory. The map stays usable.
    FEWEST_OUT_OF_MEMORY = 5,
    // An index is damaged, or is for another map.
    FEWEST_BAD_INDEX = 6,
    // A file cannot be read as what it should be.
    FEWEST_BAD_FILE = 7,
    // The system refused a file.
    FEWEST_IO = 8,
    // The call was cancelled.
    FEWEST_STOPPED = 9,
    // A fault of fewest's own. Free the handles that the call was changing.
    FEWEST_FAULT = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum fewest_status fewest_status;
#else
typedef int32_t fewest_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What kind of notice it is.
enum fewest_level
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The question may not be what was meant.
    FEWEST_WARNING = 0,
    // Tells what an option did, such as a snap.
    FEWEST_NOTE = 1,
    // The option `explain` asked for it.
    FEWEST_EXPLANATION = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum fewest_level fewest_level;
#else
typedef int32_t fewest_level;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Cancels the calls whose options have it. They return FEWEST_STOPPED within a few milliseconds, and change nothing.
typedef struct fewest_canceller fewest_canceller;

// Moves many agents one step at a time, while their goals and the map change.
typedef struct fewest_dispatcher fewest_dispatcher;

// The distance of every cell from its nearest source. Its buffers have rows * cols items, row by row.
typedef struct fewest_field fewest_field;

// A plan in which no two agents share a cell or swap cells. It never changes.
typedef struct fewest_fleet fewest_fleet;

// Costs, and the rules for moving over them. It is checked and packed once, and asked often.
typedef struct fewest_map fewest_map;

// The options of a map, or those of a question. Their names are those of docs/options.md, such as "moves" and
// "snap_within". A name is checked when it is given, and its value when the options are used. They can be used any
// number of times.
typedef struct fewest_options fewest_options;

// A best path. It never changes.
typedef struct fewest_path fewest_path;

// A row and a column, from 0. On a map with floors or layers the rows count on through them, so that row r of floor f
// is f * (the rows of a floor) + r.
typedef struct {
    int32_t row;
    int32_t col;
} fewest_cell;

// A place in the units of a map's file.
typedef struct {
    double x;
    double y;
} fewest_point;

// Takes a notice, on the thread of the call, just before that returns. It may call fewest, but must not throw.
typedef void (*fewest_listener)(fewest_level level, const char *message, void *context);

// A row and a column with fractions. The centres of cells are whole numbers.
typedef struct {
    double row;
    double col;
} fewest_position;

// The figures of a plan, in steps.
typedef struct {
    size_t agents;
    // The time of the last arrival.
    size_t makespan;
    // The sum of the agents' times of arrival.
    uint64_t cost;
    // No plan costs less.
    uint64_t lower_bound;
    // Whether it is proved that this one costs least.
    bool optimal;
} fewest_summary;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why the last call that failed on this thread did so, in UTF-8. It lasts until another fails there.
const char *fewest_message(void);

// The library's version, such as "0.1.0".
const char *fewest_version(void);

// Makes a map from rows * cols costs, row by row. Walls are INFINITY, NAN and the option "wall". With the option
// "floors", there are that many costs for each floor, one floor after another.
fewest_status fewest_map_from_doubles(size_t rows,
                                      size_t cols,
                                      const double *costs,
                                      size_t count,
                                      const fewest_options *options,
                                      fewest_map **map);

fewest_status fewest_map_from_floats(size_t rows,
                                     size_t cols,
                                     const float *costs,
                                     size_t count,
                                     const fewest_options *options,
                                     fewest_map **map);

// Integers that hold 0 need the option "wall", as a number or as "none", or else a "legend".
fewest_status fewest_map_from_ints(size_t rows,
                                   size_t cols,
                                   const int32_t *costs,
                                   size_t count,
                                   const fewest_options *options,
                                   fewest_map **map);

fewest_status fewest_map_from_bytes(size_t rows,
                                    size_t cols,
                                    const uint8_t *costs,
                                    size_t count,
                                    const fewest_options *options,
                                    fewest_map **map);

// Opens a map from a file of any format, which is recognised by its content.
fewest_status fewest_map_read(const char *file, const fewest_options *options, fewest_map **map);

// Opens a map from a file's content, as a game's archive gives it. Files that it refers to are searched for beside
// `name`.
fewest_status fewest_map_parse(const char *name,
                               const uint8_t *content,
                               size_t size,
                               const fewest_options *options,
                               fewest_map **map);

void fewest_map_free(fewest_map *map);

// The rows are those of all its floors or layers together.
fewest_status fewest_map_shape(const fewest_map *map, size_t *rows, size_t *cols);

// Each cell's cost as it is now, row by row, with INFINITY for walls.
fewest_status fewest_map_costs(const fewest_map *map, double *costs, size_t count);

// The cells that hold some letters, or the objects of a level that have this name.
fewest_status fewest_map_find(const fewest_map *map,
                              const char *text,
                              fewest_cell *cells,
                              size_t capacity,
                              size_t *count);

// The cell that holds a point, on a map whose file places it in the world.
fewest_status fewest_map_cell_at(const fewest_map *map, fewest_point point, fewest_cell *cell);

// The centre of a cell, on such a map.
fewest_status fewest_map_point_of(const fewest_map *map, fewest_cell cell, fewest_point *point);

// Builds an index that makes paths and distances faster, until the next edit. The options are for a canceller.
fewest_status fewest_map_prepare(fewest_map *map, const fewest_options *options);

fewest_status fewest_map_is_prepared(const fewest_map *map, bool *is_prepared);

// The index, as the file that `fewest prepare` writes.
fewest_status fewest_map_index_bytes(const fewest_map *map, uint8_t *bytes, size_t capacity, size_t *count);

// Takes an index that was made for an equal map.
fewest_status fewest_map_load_index(fewest_map *map, const uint8_t *bytes, size_t count);

// Makes options with none set.
fewest_status fewest_options_new(fewest_options **options);

// Makes a copy of some options.
fewest_status fewest_options_copy(const fewest_options *options, fewest_options **copy);

// Whether an option has been given, and is not a switch that is off.
fewest_status fewest_options_has(const fewest_options *options, const char *name, bool *has);

void fewest_options_free(fewest_options *options);

// Sets an option that is on or off, such as "snap". Each `set` replaces what the option had.
fewest_status fewest_options_set_switch(fewest_options *options, const char *name, bool is_on);

// Sets an option that takes a number, such as "moves", "wall", "radius" or "limit".
fewest_status fewest_options_set_number(fewest_options *options, const char *name, double number);

// Sets an option that takes text, such as "corners" or "legend"; the name of a file; or for places, the letters that
// they hold.
fewest_status fewest_options_set_text(fewest_options *options, const char *name, const char *text);

// Sets an option that takes numbers, such as "clearance", "start_costs" or "elevation". A table, as for "slope" or
// "moves", goes row by row.
fewest_status fewest_options_set_numbers(fewest_options *options,
                                         const char *name,
                                         const double *numbers,
                                         size_t count);

// Removes an option, as if it had never been given.
fewest_status fewest_options_unset(fewest_options *options, const char *name);

// Adds a text to an option that takes several, such as "layer" or "barrier". Each `add` keeps what the option had.
fewest_status fewest_options_add_text(fewest_options *options, const char *name, const char *text);

// Adds cells to "avoid", "no_exit", "via", "collect", "from" or "to".
fewest_status fewest_options_add_cells(fewest_options *options,
                                       const char *name,
                                       const fewest_cell *cells,
                                       size_t count);

// Adds points in the map's own units to an option that takes places.
fewest_status fewest_options_add_points(fewest_options *options,
                                        const char *name,
                                        const fewest_point *points,
                                        size_t count);

// Adds the places or zones of a file to an option that takes places.
fewest_status fewest_options_add_places(fewest_options *options, const char *name, const char *file);

// Adds pairs of cells to "fence", "edge" or "portal": each cell of `from` with that at the same place in `to`. `costs`
// has one for each pair, or is NULL.
fewest_status fewest_options_add_pairs(fewest_options *options,
                                       const char *name,
                                       const fewest_cell *from,
                                       const fewest_cell *to,
                                       const double *costs,
                                       size_t count);

// Adds to "one_way": cells that can be left only to the "north", "east", "south" or "west".
fewest_status fewest_options_add_one_way(fewest_options *options,
                                         const char *direction,
                                         const fewest_cell *cells,
                                         size_t count);

// Adds to "penalty": each of these cells costs so much more, for one question.
fewest_status fewest_options_add_penalty(fewest_options *options, const fewest_cell *cells, size_t count, double cost);

// Adds to "door": cells that are closed until any of their keys has been visited.
fewest_status fewest_options_add_door(fewest_options *options,
                                      const fewest_cell *cells,
                                      size_t cell_count,
                                      const fewest_cell *keys,
                                      size_t key_count);

// Adds to "burn": the shapes in a file get this cost.
fewest_status fewest_options_add_burn(fewest_options *options, const char *file, double cost);

// Adds to "burn": each shape in a file gets the class or the cost that it has in a column.
fewest_status fewest_options_add_burn_column(fewest_options *options, const char *file, const char *column);

// Takes warnings and notes, which otherwise go to standard error. A map keeps its own for as long as it lives, for
// the calls whose options have none. NULL takes it away.
fewest_status fewest_options_on_notice(fewest_options *options, fewest_listener listener, void *context);

// Lets a search, an edit or `prepare` be cancelled, and so too the repairs of a field. NULL takes it away.
fewest_status fewest_options_set_canceller(fewest_options *options, const fewest_canceller *canceller);

// A best path; NULL if there is none.
fewest_status fewest_map_path(const fewest_map *map,
                              fewest_cell start,
                              fewest_cell goal,
                              const fewest_options *options,
                              fewest_path **path);

// The cost of a best path, which is quicker to find than the path; INFINITY if there is none.
fewest_status fewest_map_distance(const fewest_map *map,
                                  fewest_cell start,
                                  fewest_cell goal,
                                  const fewest_options *options,
                                  double *distance);

// A best path from any start to any goal.
fewest_status fewest_map_path_any(const fewest_map *map,
                                  const fewest_cell *starts,
                                  size_t start_count,
                                  const fewest_cell *goals,
                                  size_t goal_count,
                                  const fewest_options *options,
                                  fewest_path **path);

// The distance of every cell from its nearest source, or with the option "inward", to it.
fewest_status fewest_map_field(const fewest_map *map,
                               const fewest_cell *sources,
                               size_t count,
                               const fewest_options *options,
                               fewest_field **field);

// The cells within the option "limit" of a source, nearest first, and their distances, in time for those alone.
fewest_status fewest_map_in_range(const fewest_map *map,
                                  const fewest_cell *sources,
                                  size_t source_count,
                                  const fewest_options *options,
                                  fewest_cell *cells,
                                  double *distances,
                                  size_t capacity,
                                  size_t *count);

// For every cell, row by row, the cost of the best path from a start to a goal by way of it.
fewest_status fewest_map_corridor(const fewest_map *map,
                                  const fewest_cell *starts,
                                  size_t start_count,
                                  const fewest_cell *goals,
                                  size_t goal_count,
                                  const fewest_options *options,
                                  double *costs,
                                  size_t count);

// The cost from each start to the goal at the same place in its list. A batch takes all cores, or "threads".
fewest_status fewest_map_distances(const fewest_map *map,
                                   const fewest_cell *starts,
                                   const fewest_cell *goals,
                                   size_t count,
                                   const fewest_options *options,
                                   double *distances);

// A best path from each start to the goal at the same place in its list, or NULL.
// Each is yours to free. If the call fails, none is written.
fewest_status fewest_map_paths(const fewest_map *map,
                               const fewest_cell *starts,
                               const fewest_cell *goals,
                               size_t count,
                               const fewest_options *options,
                               fewest_path **paths);

// For each start, a row of its costs to every goal. `count` is their product.
fewest_status fewest_map_matrix(const fewest_map *map,
                                const fewest_cell *starts,
                                size_t start_count,
                                const fewest_cell *goals,
                                size_t goal_count,
                                const fewest_options *options,
                                double *costs,
                                size_t count);

// Whether the straight line between two cells' centres enters no wall and crosses no fence.
fewest_status fewest_map_sees(const fewest_map *map, fewest_cell a, fewest_cell b, bool *sees);

// Whether one cell sees each of many.
fewest_status fewest_map_sees_many(const fewest_map *map,
                                   fewest_cell from,
                                   const fewest_cell *cells,
                                   size_t count,
                                   bool *sees);

void fewest_path_free(fewest_path *path);

// What it costs. A sum of integers is exact up to 2^53.
fewest_status fewest_path_cost(const fewest_path *path, double *cost);

// The path's cells, from the start to the goal, both included.
fewest_status fewest_path_cells(const fewest_path *path, fewest_cell *cells, size_t capacity, size_t *count);

// The cost so far at each of the path's cells.
fewest_status fewest_path_costs(const fewest_path *path, double *costs, size_t capacity, size_t *count);

// The ends, and the cells where it turns.
fewest_status fewest_path_waypoints(const fewest_path *path, fewest_cell *waypoints, size_t capacity, size_t *count);

// With the moves "any" or "smooth", the line itself. Smooth paths are approximate.
fewest_status fewest_path_points(const fewest_path *path, fewest_position *points, size_t capacity, size_t *count);

// The way on from each waypoint, or from each point, in degrees clockwise from up.
fewest_status fewest_path_headings(const fewest_path *path, double *headings, size_t capacity, size_t *count);

// The steps that are portals. Step i leads from cell i to the next.
fewest_status fewest_path_portals(const fewest_path *path, size_t *portals, size_t capacity, size_t *count);

// The steps that break into a wall.
fewest_status fewest_path_breaks(const fewest_path *path, size_t *breaks, size_t capacity, size_t *count);

// The steps that wrap around a side of the map.
fewest_status fewest_path_wraps(const fewest_path *path, size_t *wraps, size_t capacity, size_t *count);

// The stops of "via" as it makes them, by their places in that list.
fewest_status fewest_path_order(const fewest_path *path, size_t *order, size_t capacity, size_t *count);

// Which of the starts it has.
fewest_status fewest_path_start_index(const fewest_path *path, size_t *start_index);

// Which of the goals; SIZE_MAX if it ends at none.
fewest_status fewest_path_goal_index(const fewest_path *path, size_t *goal_index);

// False if it ends at the "closest" cell, short of every goal.
fewest_status fewest_path_reached(const fewest_path *path, bool *reached);

// Whether "snap" moved one of its ends.
fewest_status fewest_path_snapped(const fewest_path *path, bool *snapped);

void fewest_field_free(fewest_field *field);

// INFINITY for walls, and for cells that were not reached.
fewest_status fewest_field_distances(const fewest_field *field, double *distances, size_t count);

// One cell's distance; INFINITY for a wall, or a cell that was not reached.
fewest_status fewest_field_distance(const fewest_field *field, fewest_cell cell, double *distance);

// Which source is nearest to each cell; -1 if none was reached.
fewest_status fewest_field_labels(const fewest_field *field, int32_t *labels, size_t count);

// Each cell's next step toward its nearest source, as row * cols + col: its own at a source, or -1.
fewest_status fewest_field_flow(const fewest_field *field, int32_t *flow, size_t count);

// Moves each cell of a crowd one step toward its nearest source, in place. One with no next step stays where it is.
fewest_status fewest_field_next_steps(const fewest_field *field, fewest_cell *cells, size_t count);

// Moves a crowd one step, in place, so that no two share a cell or swap cells: some wait, or step aside.
// No two may start on one cell.
fewest_status fewest_field_next_steps_apart(const fewest_field *field, fewest_cell *cells, size_t count);

// A best path between a cell and its nearest source; NULL if there is none.
fewest_status fewest_field_path_to(const fewest_field *field, fewest_cell cell, fewest_path **path);

// A field whose flow leads away from these sources. With a `fear` a little over 1, it leaves dead ends.
fewest_status fewest_field_flee(const fewest_field *field, double fear, fewest_field **fled);

// Brings a field up to date with its map's edits, in time for what they change.
fewest_status fewest_field_repair(fewest_field *field, const fewest_map *map);

// A plan that brings each start to the goal at the same place in its list; NULL if it is proved that there is none.
// A call that is cancelled gives its best plan so far, or FEWEST_STOPPED if it has none yet.
fewest_status fewest_map_fleet(const fewest_map *map,
                               const fewest_cell *starts,
                               const fewest_cell *goals,
                               size_t count,
                               const fewest_options *options,
                               fewest_fleet **fleet);

void fewest_fleet_free(fewest_fleet *fleet);

fewest_status fewest_fleet_summary(const fewest_fleet *fleet, fewest_summary *summary);

// Where each agent is at a time, from 0. After the makespan, all stay on their goals.
fewest_status fewest_fleet_cells_at(const fewest_fleet *fleet, size_t time, fewest_cell *cells, size_t count);

// A dispatcher for agents at these starts, each with the goal at the same place in its list.
fewest_status fewest_map_dispatcher(const fewest_map *map,
                                    const fewest_cell *starts,
                                    const fewest_cell *goals,
                                    size_t count,
                                    const fewest_options *options,
                                    fewest_dispatcher **dispatcher);

void fewest_dispatcher_free(fewest_dispatcher *dispatcher);

// Moves each agent one step, or lets it wait, on its map as it is now. `cells` gets where they all are then.
fewest_status fewest_dispatcher_step(fewest_dispatcher *dispatcher,
                                     const fewest_map *map,
                                     fewest_cell *cells,
                                     size_t count);

// Gives an agent, by its place in the list of starts, a new goal.
fewest_status fewest_dispatcher_set_goal(fewest_dispatcher *dispatcher,
                                         const fewest_map *map,
                                         size_t agent,
                                         fewest_cell goal);

// Gives a cell a cost. INFINITY, or the map's own "wall" number, makes it a wall. A number that the map's legend makes
// a wall is refused, since it could be meant as a value or as a cost.
fewest_status fewest_map_set(fewest_map *map, fewest_cell cell, double cost);

// Gives a cell a value as in the map's data, which goes through its "wall" and its "legend".
fewest_status fewest_map_set_value(fewest_map *map, fewest_cell cell, double value);

// Gives a cell a plain cost, whatever that number is in the map's data. INFINITY alone makes it a wall.
fewest_status fewest_map_set_cost(fewest_map *map, fewest_cell cell, double cost);

// Gives cells one cost, or each its own, as `fewest_map_set` takes it. All change or none does. The options are for a canceller.
fewest_status fewest_map_set_many(fewest_map *map,
                                  const fewest_cell *cells,
                                  size_t cell_count,
                                  const double *costs,
                                  size_t cost_count,
                                  const fewest_options *options);

// Gives a cost, as `fewest_map_set` takes it, to the rectangle with these opposite corners, both included.
fewest_status fewest_map_fill(fewest_map *map, fewest_cell corner, fewest_cell opposite, double cost);

// Gives one step, one way, a cost in all. INFINITY closes it, and NULL restores it.
fewest_status fewest_map_set_edge(fewest_map *map, fewest_cell from, fewest_cell to, const double *cost);

// Puts up a thin wall between two cells that share a side, or takes it down.
fewest_status fewest_map_set_fence(fewest_map *map, fewest_cell a, fewest_cell b, bool stands);

// Adds a portal, which leads one way, or changes its cost. NULL removes it.
fewest_status fewest_map_set_portal(fewest_map *map, fewest_cell from, fewest_cell to, const double *cost);

// Makes a canceller that is not yet cancelled.
fewest_status fewest_canceller_new(fewest_canceller **canceller);

// Cancels in so many seconds, in place of what was said before: 0 is now, and INFINITY lets calls run again.
fewest_status fewest_canceller_cancel_in(const fewest_canceller *canceller, double seconds);

void fewest_canceller_free(fewest_canceller *canceller);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FEWEST_H */
