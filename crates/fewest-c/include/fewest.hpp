// fewest for C++17: handles that free themselves, and failures as exceptions. The calls are those of fewest.h.

#ifndef FEWEST_HPP
#define FEWEST_HPP

#include <memory>
#include <stdexcept>
#include <vector>

#include "fewest.h"

namespace fewest {

struct Deleter {
    void operator()(fewest_canceller *canceller) const noexcept { fewest_canceller_free(canceller); }
    void operator()(fewest_field *field) const noexcept { fewest_field_free(field); }
    void operator()(fewest_map *map) const noexcept { fewest_map_free(map); }
    void operator()(fewest_options *options) const noexcept { fewest_options_free(options); }
    void operator()(fewest_path *path) const noexcept { fewest_path_free(path); }
};

// It stands for its pointer in a call. It is empty where that would be NULL, as for no path.
template <typename T>
class Handle : public std::unique_ptr<T, Deleter> {
public:
    using std::unique_ptr<T, Deleter>::unique_ptr;
    operator T *() const & noexcept { return this->get(); }
    // The pointer of a temporary would dangle.
    operator T *() const && = delete;
};

using Canceller = Handle<fewest_canceller>;
using Field = Handle<fewest_field>;
using Map = Handle<fewest_map>;
using Options = Handle<fewest_options>;
using Path = Handle<fewest_path>;

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)

class Error : public std::runtime_error {
public:
    explicit Error(fewest_status failure) : std::runtime_error(fewest_message()), status(failure) {}
    fewest_status status;
};

inline void check(fewest_status status) {
    if (status != FEWEST_OK) {
        throw Error(status);
    }
}

// The handle that a call makes: make<Map>(fewest_map_read, "level.tmx", nullptr).
template <typename Made, typename Call, typename... Arguments>
Made make(Call call, const Arguments &...arguments) {
    typename Made::pointer made = nullptr;
    check(call(arguments..., &made));
    return Made(made);
}

// The list that a call gives: list<fewest_cell>(fewest_path_cells, path).
template <typename Item, typename Call, typename... Arguments>
std::vector<Item> list(Call call, const Arguments &...arguments) {
    size_t count = 0;
    check(call(arguments..., nullptr, 0, &count));
    std::vector<Item> items(count);
    check(call(arguments..., items.data(), items.size(), &count));
    items.resize(count);
    return items;
}

#endif

}  // namespace fewest

#endif
