#pragma once

// crownhead._core deals in text, tuples, JSON and buffers. The classes that users see are in Python, where they are
// typed, documented and free to compile. python/crownhead/_core.pyi lists what is bound here.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>

#include "crownhead/notation/fen.hpp"
#include "crownhead/oracle/library.hpp"
#include "oracle/answer_json.hpp"
#include "python/batch.hpp"

namespace crownhead::python {

namespace py = pybind11;

using Text = std::string_view;
using Texts = std::vector<std::string>;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release unlocked;
  return work();
}

/// A variant, and the referees that its positions have needed. It is used under the GIL.
struct Game {
  explicit Game(Variant rules) : variant(std::move(rules)), rows(variant) {}

  /// The referee of the rules that a choice, such as "auto", comes to for this FEN.
  [[nodiscard]] const Referee& referee(const std::string& choice, Text fen);

  Variant variant;
  RowFormat rows;
  std::map<std::string, RuleChoice> choices;
  std::map<std::string, Referee> referees;
};

/// What a job may spend. Through it the calling thread watches and stops the thread that runs the job.
struct Control {
  /// Without `build_seconds` a missing table is not even priced, which takes far longer than a probe.
  Control(std::optional<double> build_seconds, std::optional<double> proof_seconds, int threads);

  StopSource stop;
  std::mutex mutex;
  std::optional<Progress> progress;
  Budget budget;
};

/// What stands behind a crownhead.Tablebase. Its members are called under the GIL; what they return may be used
/// without.
class Tables {
 public:
  Tables(Text folder, const Game& game, std::size_t cache_bytes, const std::string& draw_rules);

  [[nodiscard]] const Variant& variant() const { return for_positions_->variant(); }
  [[nodiscard]] const RowFormat& rows() const { return rows_; }
  [[nodiscard]] bool is_auto() const { return is_auto_; }
  [[nodiscard]] const Tablebase& for_positions() const { return *for_positions_; }
  [[nodiscard]] const Tablebase& for_games() { return oracles_.for_games(variant()).tablebase(); }
  /// `stated` is the set of rules that a crownhead.Position is under, or empty for mere text.
  [[nodiscard]] Asked read(Text fen, Text stated);
  [[nodiscard]] Oracle oracle(const Tablebase& tablebase, const Control& control) const {
    return oracles_.library().oracle(variant(), tablebase.rules(), control.budget);
  }

 private:
  Oracles oracles_;
  const Tablebase* for_positions_;
  RowFormat rows_;
  bool is_auto_;
};

/// The first fields of a crownhead.Probe or RatedMove: fen, wdl, dtw, dtc, draw_rules, wdl_without_rules,
/// dtw_without_rules, plies_to_spare and rule. The names last as long as the tables.
using Rated = std::tuple<std::string, std::optional<Text>, std::optional<int>, std::optional<int>, Text,
                         std::optional<Text>, std::optional<int>, std::optional<int>, std::optional<Text>>;

[[nodiscard]] Rated rated(const Referee& referee, const GameState& state, const Rating& rating,
                          std::optional<DrawRule> rule);

[[nodiscard]] std::vector<Material> materials_named(const Variant& variant, const Texts& names);

/// The exception of crownhead.errors that stands for a fault. Throws a fault that is not crownhead's own.
[[nodiscard]] py::object error_for(const std::exception_ptr& thrown);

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
void bind_jobs(py::module_& module);
void bind_tables(py::module_& module);
void bind_scans(py::module_& module);
void bind_checks(py::module_& module);

}  // namespace crownhead::python
