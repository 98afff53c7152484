#pragma once

// crownhead._core deals in text, tuples and buffers. The classes that users see are in Python, where they are typed,
// documented and free to compile. python/crownhead/_core.pyi lists what is bound here.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>

#include "crownhead/generator/options.hpp"
#include "crownhead/notation/fen.hpp"
#include "python/batch.hpp"

namespace crownhead::python {

namespace py = pybind11;

using WithoutGil = py::call_guard<py::gil_scoped_release>;

struct Game {
  explicit Game(Variant rules) : variant(std::move(rules)), rows(variant) {}

  Variant variant;
  RowFormat rows;
};

/// What the calling thread shares with the thread that runs a long job for it.
struct Control {
  std::stop_source stop;
  std::mutex mutex;
  std::optional<Progress> progress;
};

inline std::optional<int> plies_of(std::optional<Plies> plies) {
  return plies ? std::optional<int>(plies->count) : std::nullopt;
}

/// The FEN, wdl, dtw and dtc.
using Probed = std::tuple<std::string, std::string_view, std::optional<int>, std::optional<int>>;

inline Probed probed(const Variant& variant, const Position& position, const Value& value) {
  return {to_fen(variant, position), name_of(value.wdl), plies_of(value.dtw), plies_of(value.dtc)};
}

/// The entries of a contiguous array, for as long as this lives. It is made and destroyed under the GIL.
template <class T>
class Entries {
 public:
  /// The array must hold whole groups of `group` entries.
  explicit Entries(const py::buffer& array, std::size_t group = 1) : buffer_(array.request(!std::is_const_v<T>)) {
    if (buffer_.itemsize != sizeof(T) || PyBuffer_IsContiguous(buffer_.view(), 'C') == 0 ||
        span().size() % group != 0) {
      throw InvalidInput("an array has the wrong type or shape");
    }
  }

  [[nodiscard]] std::span<T> span() const {
    return {static_cast<T*>(buffer_.ptr), static_cast<std::size_t>(buffer_.size)};
  }

 private:
  py::buffer_info buffer_;
};

void bind_game(py::module_& module);
void bind_tables(py::module_& module);
void bind_jobs(py::module_& module);
void bind_ruled(py::module_& module);

}  // namespace crownhead::python
