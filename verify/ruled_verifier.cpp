#include "crownhead/verify/ruled_verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <random>
#include <set>

#include "crownhead/indexing/table_index.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/run_states.hpp"
#include "indexing/tables_behind.hpp"
#include "rules/conversion.hpp"

// A position's stored values are a staircase over the two counts, and so is the best of its moves. Two staircases are
// the same if they agree at each step's corner and just outside it. Every move uses up a count or converts, so no value
// can rest on itself; where no count runs, dtc does that job.

namespace crownhead {
namespace {

/// The counts at which the value is checked.
std::vector<GameState> corners_of(const GameState& fresh, std::span<const Need> needs) {
  std::vector<GameState> states{fresh};
  const auto add = [&](int ending, int quiet) {
    GameState state = fresh;
    if (state.ending_left != no_count) state.ending_left = std::min(ending, fresh.ending_left);
    if (state.quiet_left != no_count) state.quiet_left = std::min(quiet, fresh.quiet_left);
    if (state.plies_left() > 0 && std::ranges::find(states, state) == states.end()) states.push_back(state);
  };
  int quiet = no_count;
  for (const Need need : needs) {
    add(need.ending, need.quiet);
    add(need.ending - 1, quiet);
    quiet = need.quiet - 1;
  }
  if (!needs.empty()) add(no_count, quiet);
  return states;
}

/// Checks one material's positions against their moves. For one thread's use.
class RuledCheck {
 public:
  RuledCheck(const RuledTablebase& shared, Material material)
      : tablebase_(shared.plain(), shared.referee().rules(), std::size_t{64} << 20),
        referee_(tablebase_.referee()),
        planes_(referee_.rules(), material) {}

  void check(const Position& position) {
    ++report.positions;
    const Variant& variant = referee_.variant();
    GameState state = referee_.start(position);
    const Outcome outcome = tablebase_.wdl(state);
    ++counts.of(outcome);
    // A probe plays forced captures, and without a king limit it takes the plain draws as they are.
    if (variant.rules().compulsory_capture && can_capture(variant, position)) return;
    if (referee_.rules().king_limit == 0 && outcome == Outcome::draw && tablebase_.plain().wdl(position) == outcome)
      return;
    for (int own = 0; own < planes_.mover.count(); ++own) {
      for (int other = 0; other < planes_.waiter.count(); ++other) {
        state.runs = {planes_.mover.run_of(position.white.kings, Colour::white, own),
                      planes_.waiter.run_of(position.black.kings, Colour::black, other)};
        check_runs(state);
      }
    }
  }

  MaterialReport report;
  OutcomeCounts counts;

 private:
  void check_runs(const GameState& fresh) {
    const MoveList moves = referee_.moves(fresh);
    const std::vector<Need> needs = tablebase_.needs(fresh);
    if (std::ranges::any_of(needs, [&](Need need) { return !need.is_met(fresh.ending_left, fresh.quiet_left); })) {
      return fault(fresh, "is stored as needing more plies than it can have");
    }
    for (const GameState& state : corners_of(fresh, needs)) {
      Outcome due = moves.empty() ? referee_.variant().outcome_without_moves() : Outcome::loss;
      for (const Move* move = moves.begin(); move != moves.end() && due != Outcome::win; ++move) {
        due = std::max(due, reversed(tablebase_.wdl(referee_.after(state, *move))));
      }
      const Outcome stored = tablebase_.wdl(state);
      if (stored != due)
        return fault(state,
                     fmt::format("is stored as a {}, but its moves make it a {}", name_of(stored), name_of(due)));
    }
    if (needs.empty() || fresh.ending_left != no_count) return;
    const int stored = needs.front().quiet;
    const int due = fresh.quiet_left == no_count ? dtc_by(fresh, moves) : moves.empty() ? 0 : std::max(stored, 1);
    if (stored != due) fault(fresh, fmt::format("is stored with dtc {}, but its moves make that {}", stored, due));
  }

  [[nodiscard]] int dtc_by(const GameState& state, const MoveList& moves) const {
    const Outcome outcome = tablebase_.wdl(state);
    int best = outcome == Outcome::win && !moves.empty() ? no_count + 1 : 0;
    for (const Move& move : moves) {
      const RuledValue value = tablebase_.probe(state, move);
      if (value.wdl == outcome)
        best = outcome == Outcome::win ? std::min<int>(best, value.dtc->count) : std::max<int>(best, value.dtc->count);
    }
    return best;
  }

  void fault(const GameState& state, std::string_view text) {
    if (report.wrong_values++ >= 3) return;
    report.faults.push_back(
        {FaultKind::wrong_value, fmt::format("{} {}", to_fen(referee_, state), text), state.position});
  }

  RuledTablebase tablebase_;
  const Referee& referee_;
  RunPlanes planes_;
};

class RuledVerifier {
 public:
  RuledVerifier(const RuledTablebase& tablebase, const VerifyOptions& options)
      : tablebase_(tablebase), options_(options), variant_(tablebase.plain().variant()) {}

  std::vector<MaterialReport> run(const std::vector<Material>& materials) {
    std::set<Material, decltype(&listed_before)> all(listed_before);
    for (const Material material : materials) {
      for (const TableId table : tables_behind(variant_, {material})) all.insert(table.material);
    }
    std::vector<MaterialReport> reports;
    reports.reserve(all.size());
    for (const Material material : all) reports.push_back(check_files(material));
    for (const Material material : materials) total_ += position_count(variant_, material);
    const bool whole = std::ranges::all_of(reports, &MaterialReport::ok);
    const auto is_asked = [&](const MaterialReport& one) {
      return std::ranges::find(materials, one.material) != materials.end();
    };
    std::erase_if(reports, [&](const MaterialReport& one) { return one.ok() && !is_asked(one); });
    for (MaterialReport& one : reports) {
      if (looks_at_values() && whole) with_threads(options_.threads, [&] { check_values(one); });
      if (looks_at_values() && !whole && one.ok()) {
        one.faults.push_back(
            {FaultKind::unchecked, "not checked, as other tables under draw rules are missing or damaged"});
      }
      if (options_.on_report) options_.on_report(one);
    }
    return reports;
  }

 private:
  [[nodiscard]] bool looks_at_values() const { return options_.level >= VerifyLevel::sample; }

  [[nodiscard]] MaterialReport check_files(Material material) const {
    MaterialReport report{material};
    for (const Metric metric : {Metric::wdl, Metric::dtc}) {
      try {
        if (metric == Metric::dtc && !looks_at_values() && !tablebase_.has({material, metric})) continue;
        tablebase_.check({material, metric});
        report.metrics.push_back(metric);
      } catch (const MissingRuledTable& missing) {
        report.faults.push_back({FaultKind::missing, missing.what()});
      } catch (const StorageError& fault) {
        report.faults.push_back({FaultKind::damaged, fault.what()});
      }
    }
    return report;
  }

  void check_values(MaterialReport& report) {
    const TableIndex index(variant_, report.material);
    const bool deep = options_.level == VerifyLevel::deep;
    const ArmyIndex height = index.rows().strip();
    std::mutex mutex;
    OutcomeCounts counts;
    parallel_for(deep ? index.rows().size() / height : 1, [&](std::size_t band) {
      RuledCheck check(tablebase_, report.material);
      std::mt19937_64 random(options_.seed);
      for (std::uint64_t nth = 0; !deep && nth < options_.sample_size; ++nth) check.check(index.sample(random));
      for (ArmyIndex column = 0; deep && column < index.columns().size(); column += index.columns().strip()) {
        if (options_.stop.stop_requested()) throw Cancelled("the check was stopped");
        index.for_each({band * height, (band + 1) * height}, {column, column + index.columns().strip()},
                       [&](TableCell, const Position& position) { check.check(position); });
      }
      const std::scoped_lock lock(mutex);
      counts += check.counts;
      report.positions += check.report.positions;
      report.wrong_values += check.report.wrong_values;
      report.faults.insert(report.faults.end(), check.report.faults.begin(), check.report.faults.end());
      if (deep) show_progress(report.material, check.report.positions);
    });
    std::ranges::sort(report.faults, {}, &TableFault::message);
    if (report.faults.size() > 3) report.faults.erase(report.faults.begin() + 3, report.faults.end());
    const TableSummary summary = tablebase_.summary({report.material});
    if (deep && report.ok() && counts != OutcomeCounts{summary.wins, summary.draws, summary.losses}) {
      report.faults.push_back({FaultKind::wrong_value, "the header's counts are not those of the values"});
    }
  }

  void show_progress(Material material, std::uint64_t positions) {
    done_ += positions;
    if (!options_.on_progress || done_ == 0) return;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const double rate = static_cast<double>(done_) / seconds;
    options_.on_progress({{material}, done_, total_, seconds, rate, static_cast<double>(total_ - done_) / rate});
  }

  const RuledTablebase& tablebase_;
  const VerifyOptions& options_;
  const Variant& variant_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::uint64_t done_ = 0;
  std::uint64_t total_ = 0;
};

}  // namespace

std::vector<MaterialReport> verify_tables(const RuledTablebase& tablebase, const std::vector<Material>& materials,
                                          const VerifyOptions& options) {
  return RuledVerifier(tablebase, options).run(materials);
}

}  // namespace crownhead
