// fewest for C++17: classes over the calls of fewest.h, which describes each of them.
//
// A failure is a fewest::Error; where exceptions are off, it prints its message and aborts. No path is an empty
// optional. Each object stands for its pointer, so a call of fewest.h that has no method here can be given it.

#ifndef FEWEST_HPP
#define FEWEST_HPP

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "fewest.h"

inline bool operator==(fewest_cell a, fewest_cell b) { return a.row == b.row && a.col == b.col; }
inline bool operator!=(fewest_cell a, fewest_cell b) { return !(a == b); }

namespace fewest {

using Cell = fewest_cell;
using Cells = std::vector<Cell>;
using Point = fewest_point;

class Error : public std::runtime_error {
public:
    explicit Error(fewest_status failure, const char *message = fewest_message())
        : std::runtime_error(message), status(failure) {}
    fewest_status status;
};

[[noreturn]] inline void fail(const Error &error) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw error;
#else
    std::fprintf(stderr, "fewest: %s\n", error.what());
    std::abort();
#endif
}

inline void check(fewest_status status) {
    if (status != FEWEST_OK) {
        fail(Error(status));
    }
}

// The one result that a call gives: result<double>(fewest_path_cost, path).
template <typename Result, typename Call, typename... Arguments>
Result result(Call call, const Arguments &...arguments) {
    Result given{};
    check(call(arguments..., &given));
    return given;
}

// The handle that a call makes: make<Map>(fewest_map_parse, name, content, size, nullptr).
template <typename Made, typename Call, typename... Arguments>
Made make(Call call, const Arguments &...arguments) {
    return Made(result<typename Made::pointer>(call, arguments...));
}

// The list that a call gives: list<size_t>(fewest_path_portals, path).
template <typename Item, typename Call, typename... Arguments>
std::vector<Item> list(Call call, const Arguments &...arguments) {
    std::vector<Item> items(result<size_t>(call, arguments..., nullptr, size_t{0}));
    items.resize(result<size_t>(call, arguments..., items.data(), items.size()));
    return items;
}

// So many items, from a call that fills a buffer of a known size.
template <typename Item, typename Call, typename... Arguments>
std::vector<Item> filled(size_t count, Call call, const Arguments &...arguments) {
    std::vector<Item> items(count);
    check(call(arguments..., items.data(), count));
    return items;
}

template <typename Made>
std::optional<Made> unless_null(Made made) {
    return made.get() ? std::optional<Made>(std::move(made)) : std::nullopt;
}

// The length of two lists whose items go in pairs.
inline size_t count_pairs(const Cells &starts, const Cells &goals) {
    if (starts.size() != goals.size()) {
        fail(Error(FEWEST_INVALID, "the two lists of cells differ in length"));
    }
    return starts.size();
}

template <typename T, void (*Free)(T *)>
struct Deleter {
    void operator()(T *handle) const noexcept { Free(handle); }
};

// Owns a handle of fewest.h, and stands for its pointer in a call.
template <typename T, void (*Free)(T *)>
class Handle : public std::unique_ptr<T, Deleter<T, Free>> {
public:
    using std::unique_ptr<T, Deleter<T, Free>>::unique_ptr;
    operator T *() const & noexcept { return this->get(); }
    // The pointer of a temporary would dangle.
    operator T *() const && = delete;
};

class Canceller : public Handle<fewest_canceller, fewest_canceller_free> {
public:
    using Handle::Handle;
    Canceller() : Handle(result<pointer>(fewest_canceller_new)) {}
    void cancel() { cancel_in(0); }
    void cancel_in(double seconds) { check(fewest_canceller_cancel_in(get(), seconds)); }
};

// Each option of docs/options.md is a method, and they chain: Options().moves(8).legend("0=wall").snap().
// A number or a text replaces what the option had. Places are added to it.
class Options : public Handle<fewest_options, fewest_options_free> {
public:
    using Handle::Handle;
    Options() : Handle(result<pointer>(fewest_options_new)) {}
    Options(const Options &other) : Handle(result<pointer>(fewest_options_copy, other)) {}
    Options(Options &&) = default;
    Options &operator=(Options other) noexcept {
        swap(other);
        return *this;
    }

#define FEWEST_OPTION(name)                                                         \
    template <typename... Values>                                                   \
    Options &name(const Values &...values) { return set(#name, values...); }        \
    Options &name(Cell cell) { return set(#name, cell); }                           \
    Options &name(Cell cell, double cost) { return set(#name, Cells{cell}, cost); } \
    Options &name(Cell a, Cell b) { return set(#name, a, b); }                      \
    Options &name(Cell a, Cell b, double cost) { return set(#name, a, b, cost); }
#include "fewest_options.inc"
#undef FEWEST_OPTION

    Options &canceller(const Canceller &canceller) { return done(fewest_options_set_canceller(get(), canceller)); }
    Options &on_notice(fewest_listener listener, void *context = nullptr) {
        return done(fewest_options_on_notice(get(), listener, context));
    }
    Options &unset(const char *name) { return done(fewest_options_unset(get(), name)); }
    bool has(const char *name) const { return result<bool>(fewest_options_has, get(), name); }

private:
    Options &done(fewest_status status) {
        check(status);
        return *this;
    }
    static bool is(const char *name, const char *other) { return std::string(name) == other; }

    Options &set(const char *name) { return set(name, true); }
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
    Options &set(const char *name, Number number) {
        return done(std::is_same_v<Number, bool>
                        ? fewest_options_set_switch(get(), name, static_cast<bool>(number))
                        : fewest_options_set_number(get(), name, static_cast<double>(number)));
    }
    Options &set(const char *name, double first, double second) { return set(name, std::vector{first, second}); }
    Options &set(const char *name, const std::vector<double> &numbers) {
        return done(fewest_options_set_numbers(get(), name, numbers.data(), numbers.size()));
    }
    Options &set(const char *name, const std::string &text) {
        const bool takes_several = is(name, "layer") || is(name, "barrier");
        return done((takes_several ? fewest_options_add_text : fewest_options_set_text)(get(), name, text.c_str()));
    }
    Options &set(const char *name, Cell cell) { return set(name, Cells{cell}); }
    Options &set(const char *name, const Cells &cells) {
        return done(fewest_options_add_cells(get(), name, cells.data(), cells.size()));
    }
    Options &set(const char *name, Point point) { return done(fewest_options_add_points(get(), name, &point, 1)); }
    Options &set(const char *name, Cell a, Cell b) {
        return is(name, "door") ? set(name, Cells{a}, Cells{b})
                                : done(fewest_options_add_pairs(get(), name, &a, &b, nullptr, 1));
    }
    Options &set(const char *name, Cell a, Cell b, double cost) {
        return done(fewest_options_add_pairs(get(), name, &a, &b, &cost, 1));
    }

    // Each of these forms belongs to one option.
    Options &set(const char *name, const Cells &cells, double cost) {
        return done(fewest_options_add_penalty(only(name, "penalty"), cells.data(), cells.size(), cost));
    }
    Options &set(const char *name, const Cells &cells, const Cells &keys) {
        return done(fewest_options_add_door(only(name, "door"), cells.data(), cells.size(), keys.data(), keys.size()));
    }
    Options &set(const char *name, const std::string &direction, const Cells &cells) {
        return done(fewest_options_add_one_way(only(name, "one_way"), direction.c_str(), cells.data(), cells.size()));
    }
    Options &set(const char *name, const std::string &file, double cost) {
        return done(fewest_options_add_burn(only(name, "burn"), file.c_str(), cost));
    }
    pointer only(const char *name, const char *owner) {
        if (!is(name, owner)) {
            fail(Error(FEWEST_INVALID, ("`" + std::string(name) + "` does not take these arguments").c_str()));
        }
        return get();
    }
};

// The options of a call, or none, which costs nothing to pass.
class Given {
public:
    Given() = default;
    Given(const Options &given) : options(given.get()) {}
    operator const fewest_options *() const { return options; }

private:
    const fewest_options *options = nullptr;
};

class Path : public Handle<fewest_path, fewest_path_free> {
public:
    using Handle::Handle;
    double cost() const { return result<double>(fewest_path_cost, get()); }
    Cells cells() const { return list<Cell>(fewest_path_cells, get()); }
    std::vector<double> costs() const { return list<double>(fewest_path_costs, get()); }
    Cells waypoints() const { return list<Cell>(fewest_path_waypoints, get()); }
    std::vector<fewest_position> points() const { return list<fewest_position>(fewest_path_points, get()); }
    std::vector<double> headings() const { return list<double>(fewest_path_headings, get()); }
    bool reached() const { return result<bool>(fewest_path_reached, get()); }
};

class Fleet : public Handle<fewest_fleet, fewest_fleet_free> {
public:
    using Handle::Handle;
    fewest_summary summary() const { return result<fewest_summary>(fewest_fleet_summary, get()); }
    Cells cells_at(size_t time) const { return filled<Cell>(summary().agents, fewest_fleet_cells_at, get(), time); }
};

// The cells that a unit can reach, nearest first, and the cost of each.
struct Range {
    Cells cells;
    std::vector<double> distances;
};

class Map : public Handle<fewest_map, fewest_map_free> {
public:
    using Handle::Handle;

    // From rows * cols costs, row by row, as double, float, int32_t or uint8_t.
    template <typename Cost>
    Map(size_t rows, size_t cols, const std::vector<Cost> &costs, Given options = {})
        : Handle(result<pointer>(from(costs.data()), rows, cols, costs.data(), costs.size(), options)) {}
    static Map read(const std::string &file, Given options = {}) {
        return make<Map>(fewest_map_read, file.c_str(), options);
    }

    size_t rows() const { return shape().first; }
    size_t cols() const { return shape().second; }
    Cells find(const std::string &text) const { return list<Cell>(fewest_map_find, get(), text.c_str()); }
    Cell cell_at(Point point) const { return result<Cell>(fewest_map_cell_at, get(), point); }
    Point point_of(Cell cell) const { return result<Point>(fewest_map_point_of, get(), cell); }
    bool sees(Cell a, Cell b) const { return result<bool>(fewest_map_sees, get(), a, b); }

    std::optional<Path> path(Cell start, Cell goal, Given options = {}) const {
        return unless_null(make<Path>(fewest_map_path, get(), start, goal, options));
    }
    // From any start to any goal.
    std::optional<Path> path_any(const Cells &starts, const Cells &goals, Given options = {}) const {
        return unless_null(
            make<Path>(fewest_map_path_any, get(), starts.data(), starts.size(), goals.data(), goals.size(), options));
    }
    std::optional<double> distance(Cell start, Cell goal, Given options = {}) const {
        const auto cost = result<double>(fewest_map_distance, get(), start, goal, options);
        return std::isinf(cost) ? std::nullopt : std::optional(cost);
    }
    // For each start, a row of its costs to every goal, with INFINITY for no path.
    std::vector<double> matrix(const Cells &starts, const Cells &goals, Given options = {}) const {
        return filled<double>(starts.size() * goals.size(), fewest_map_matrix, get(), starts.data(), starts.size(),
                              goals.data(), goals.size(), options);
    }
    Range in_range(Cell source, const Options &options) const {
        auto count = result<size_t>(fewest_map_in_range, get(), &source, size_t{1}, options, nullptr, nullptr, size_t{0});
        Range range{Cells(count), std::vector<double>(count)};
        check(fewest_map_in_range(get(), &source, 1, options, range.cells.data(), range.distances.data(), count, &count));
        range.cells.resize(count);
        range.distances.resize(count);
        return range;
    }
    std::optional<Fleet> fleet(const Cells &starts, const Cells &goals, Given options = {}) const {
        return unless_null(
            make<Fleet>(fewest_map_fleet, get(), starts.data(), goals.data(), count_pairs(starts, goals), options));
    }
    class Field field(const Cells &sources, Given options = {}) const;
    class Dispatcher dispatcher(const Cells &starts, const Cells &goals, Given options = {}) const;

    void set(Cell cell, double cost) { check(fewest_map_set(get(), cell, cost)); }
    void set_many(const Cells &cells, const std::vector<double> &costs) {
        check(fewest_map_set_many(get(), cells.data(), cells.size(), costs.data(), costs.size(), nullptr));
    }
    void fill(Cell corner, Cell opposite, double cost) { check(fewest_map_fill(get(), corner, opposite, cost)); }
    void set_fence(Cell a, Cell b, bool stands = true) { check(fewest_map_set_fence(get(), a, b, stands)); }
    void set_portal(Cell from, Cell to, std::optional<double> cost = 0.0) {
        check(fewest_map_set_portal(get(), from, to, cost ? &*cost : nullptr));
    }
    void prepare() { check(fewest_map_prepare(get(), nullptr)); }

private:
    static decltype(&fewest_map_from_doubles) from(const double *) { return fewest_map_from_doubles; }
    static decltype(&fewest_map_from_floats) from(const float *) { return fewest_map_from_floats; }
    static decltype(&fewest_map_from_ints) from(const int32_t *) { return fewest_map_from_ints; }
    static decltype(&fewest_map_from_bytes) from(const uint8_t *) { return fewest_map_from_bytes; }

    std::pair<size_t, size_t> shape() const {
        std::pair<size_t, size_t> sides;
        check(fewest_map_shape(get(), &sides.first, &sides.second));
        return sides;
    }
};

class Field : public Handle<fewest_field, fewest_field_free> {
public:
    using Handle::Handle;
    // INFINITY for a wall, or a cell that was not reached.
    double distance(Cell cell) const { return result<double>(fewest_field_distance, get(), cell); }
    std::optional<Path> path_to(Cell cell) const { return unless_null(make<Path>(fewest_field_path_to, get(), cell)); }
    Cells next_steps(Cells crowd, bool apart = false) const {
        check((apart ? fewest_field_next_steps_apart : fewest_field_next_steps)(get(), crowd.data(), crowd.size()));
        return crowd;
    }
    Field flee(double fear) const { return make<Field>(fewest_field_flee, get(), fear); }
    void repair(const Map &map) { check(fewest_field_repair(get(), map)); }
};

// Its methods take the map that made it.
class Dispatcher : public Handle<fewest_dispatcher, fewest_dispatcher_free> {
public:
    Dispatcher(pointer made, size_t count) : Handle(made), agents(count) {}
    Cells step(const Map &map) { return filled<Cell>(agents, fewest_dispatcher_step, get(), map); }
    void set_goal(const Map &map, size_t agent, Cell goal) {
        check(fewest_dispatcher_set_goal(get(), map, agent, goal));
    }

private:
    size_t agents;
};

inline Field Map::field(const Cells &sources, Given options) const {
    return make<Field>(fewest_map_field, get(), sources.data(), sources.size(), options);
}

inline Dispatcher Map::dispatcher(const Cells &starts, const Cells &goals, Given options) const {
    const size_t count = count_pairs(starts, goals);
    return {result<Dispatcher::pointer>(fewest_map_dispatcher, get(), starts.data(), goals.data(), count, options), count};
}

}  // namespace fewest

#endif
