#include "crownhead/verify/verifier.hpp"

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <ranges>
#include <set>

#include "crownhead/notation/fen.hpp"
#include "crownhead/platform/parallel.hpp"
#include "indexing/run_states.hpp"
#include "indexing/tables_behind.hpp"
#include "platform/machine.hpp"
#include "platform/text.hpp"
#include "verify/digest_terms.hpp"
#include "verify/passes.hpp"
#include "verify/rows/outcome_digest.hpp"
#include "verify/rows/outcome_proof.hpp"

namespace crownhead {
namespace {

constexpr std::array all_metrics{Metric::wdl, Metric::dtw, Metric::dtc};

OutcomeCounts counts_in_header(const Tablebase& tablebase, TableId table) {
  const TableSummary summary = tablebase.summary(table);
  return {summary.wins, summary.draws, summary.losses};
}

std::string checked_text(CheckedValue value, Distances distances) {
  std::string text = fmt::format("a {}", name_of(value.wdl));
  if (value.wdl != Outcome::draw && distances.dtw) text += fmt::format(", dtw {}", value.dtw);
  if (value.wdl != Outcome::draw && distances.dtc) text += fmt::format(", dtc {}", value.dtc);
  return text;
}

class Verifier {
 public:
  Verifier(const Tablebase& tablebase, const std::vector<Material>& materials, const VerifyOptions& options)
      : tablebase_(tablebase),
        variant_(tablebase.variant()),
        rules_(tablebase.rules()),
        options_(options),
        rows_(tablebase.folder(), variant_) {
    for (const Material material : materials) require_indexable(variant_, material);
    asked_.insert(materials.begin(), materials.end());
  }

  std::vector<MaterialReport> run() {
    for (const Material material : asked_) {
      report_of(material);
      // Half of a proof is about the swapped material.
      if (options_.level == VerifyLevel::deep) report_of(material.swapped());
    }
    if (rules_.any() && options_.build_missing) ask_for_needs();
    list_files();
    if (options_.level == VerifyLevel::deep && !rules_.any()) require_memory();
    with_threads(options_.threads, [&] { check_files(); });
    for (const auto& [material, report] : reports_) total_ += work_of(report);
    start_ = std::chrono::steady_clock::now();

    std::vector<MaterialReport> finished;
    for (auto& [material, report] : reports_) {
      if (!asked_.contains(material) && options_.level == VerifyLevel::deep && asked_.contains(material.swapped())) {
        continue;
      }
      finished.push_back(finish(report));
      if (options_.on_report) options_.on_report(finished.back());
    }
    return finished;
  }

 private:
  MaterialReport& report_of(Material material) {
    return reports_
        .try_emplace(material, MaterialReport{.material = material,
                                              .draw_rules = rules_.name,
                                              .sampled = options_.level == VerifyLevel::sample})
        .first->second;
  }

  [[nodiscard]] bool file_exists(TableId table) const {
    std::error_code fault;
    return std::filesystem::exists(table_path(tablebase_.folder(), variant_, table, rules_), fault);
  }

  /// Under draw rules, a value can be compared with its moves only at every count, which the dtc table tells. Where no
  /// count runs, only a proof needs that table, to show that wins come to an end.
  [[nodiscard]] bool takes_needs(Material material) const {
    if (!rules_.any() || options_.level < VerifyLevel::sample) return false;
    const Limits limits = limits_of(rules_, material);
    return options_.level == VerifyLevel::deep || limits.quiet != no_count || limits.is_ending();
  }

  void ask_for_needs() const {
    try {
      for (const Material material : reports_ | std::views::keys | std::views::reverse) {
        const TableId needs{material, Metric::dtc};
        if (takes_needs(material) && file_exists({material}) && !file_exists(needs))
          options_.build_missing(tablebase_, needs);
      }
    } catch (const StorageError&) {  // NOLINT(bugprone-empty-catch): the reports say what is missing or damaged
    }
    tablebase_.refresh();
  }

  [[nodiscard]] TableFault fault_of(const MissingTable& missing) const {
    return {FaultKind::missing, options_.describe_missing ? options_.describe_missing(missing) : missing.what()};
  }

  /// The digests of plain outcomes alone follow no move.
  [[nodiscard]] std::vector<TableId> needed_for(TableId table) const {
    const bool follows_moves = rules_.any() || !options_.outcomes_only || options_.level != VerifyLevel::digests;
    return follows_moves ? tables_behind(variant_, table) : tables_answering(variant_, table.material);
  }

  void list_files() {
    std::set<TableId> needed;
    for (auto& [material, report] : reports_) {
      for (const Metric metric : all_metrics) {
        if (metric != Metric::wdl && options_.outcomes_only) continue;
        const bool there = file_exists({material, metric});
        if (there) report.metrics.push_back(metric);
        const bool is_required = metric == Metric::wdl || (metric == Metric::dtc && takes_needs(material));
        if (!there && !is_required) continue;
        for (const TableId table : needed_for({material, metric})) needed.insert(table);
      }
    }
    for (const TableId table : needed) {
      if (file_exists(table)) continue;
      unusable_.insert(table);
      report_of(table.material).faults.push_back(fault_of(tablebase_.missing(table)));
    }
  }

  [[nodiscard]] std::uint64_t memory_allowed() const {
    return options_.memory > 0 ? options_.memory : default_memory();
  }

  /// What a pass over outcomes holds apart from the replies.
  [[nodiscard]] std::uint64_t working_memory(Material material) const {
    if (options_.level != VerifyLevel::deep) return 0;
    return checking::outcome_proof_memory(variant_, material, threads_meant(options_.threads));
  }

  /// With fewer, the same blocks would be worked out over and over.
  [[nodiscard]] std::uint64_t least_reply_bytes(Material material) const {
    return std::min(checking::useful_reply_bytes(variant_, material), std::uint64_t{64} << 20);
  }

  void require_memory() const {
    const std::uint64_t allowed = memory_allowed();
    for (const auto& [material, report] : reports_) {
      if (report.metrics.empty()) continue;
      const std::uint64_t needed = report.metrics.back() == Metric::wdl
                                       ? working_memory(material) + least_reply_bytes(material)
                                       : distance_proof_memory(variant_, material);
      if (needed <= allowed) continue;
      throw LimitExceeded(
          fmt::format("proving {} takes {} of memory, and {} is allowed; raise --memory, or use --sample",
                      name_of(material), bytes_text(needed), bytes_text(allowed)));
    }
  }

  void check_files() {
    std::vector<TableId> tables;
    for (const auto& [material, report] : reports_) {
      for (const Metric metric : report.metrics) tables.push_back({material, metric});
    }
    std::vector<std::string> faults(tables.size());
    parallel_for(tables.size(), [&](std::size_t nth) { faults[nth] = fault_of_file(tables[nth]); });
    for (std::size_t nth = 0; nth < tables.size(); ++nth) {
      if (faults[nth].empty()) continue;
      unusable_.insert(tables[nth]);
      report_of(tables[nth].material).faults.push_back({FaultKind::damaged, faults[nth]});
    }
  }

  [[nodiscard]] std::string fault_of_file(TableId table) const {
    require_not_stopped();
    try {
      tablebase_.check(table);
      const std::uint64_t counted = counts_in_header(tablebase_, table).total();
      if (counted == position_count(variant_, table.material)) return "";
      return fmt::format("{} counts {} positions for {}", file_name(table), count_text(counted),
                         count_text(position_count(variant_, table.material)));
    } catch (const StorageError& fault) {
      return fault.what();
    }
  }

  [[nodiscard]] std::uint64_t work_of(const MaterialReport& report) const {
    if (options_.level == VerifyLevel::checksums || report.metrics.empty()) return 0;
    const std::uint64_t positions = position_count(variant_, report.material);
    return options_.level == VerifyLevel::sample ? std::min(positions, options_.sample_size) : positions;
  }

  /// The report as the caller gets it. What is wrong with a swapped table that was not asked for is told here.
  MaterialReport finish(MaterialReport& report) {
    check_values(report);
    if (options_.level != VerifyLevel::deep || report.metrics.empty()) return report;
    MaterialReport& swapped = report_of(report.material.swapped());
    check_values(swapped);
    compare_counts(report);
    if (!asked_.contains(swapped.material) && asked_.contains(report.material)) {
      report.wrong_values += swapped.wrong_values;
      report.faults.insert(report.faults.end(), swapped.faults.begin(), swapped.faults.end());
    }
    return report;
  }

  void check_values(MaterialReport& report) {
    if (work_of(report) == 0 || !checked_.insert(report.material).second) return;
    const std::uint64_t before = done_;
    const Distances distances{can_check(report, Metric::dtw), can_check(report, Metric::dtc)};
    const bool possible = takes_needs(report.material) ? distances.dtc : can_check(report, Metric::wdl);
    // A distance table that the probe refuses must not keep the outcomes from being checked.
    if (possible && !try_pass(report, distances) && distances.any() && !takes_needs(report.material)) {
      done_ = before;
      try_pass(report, {});
    }
    done_ = before + work_of(report);
    advance(report.material, 0);
  }

  bool can_check(MaterialReport& report, Metric metric) {
    if (std::ranges::count(report.metrics, metric) == 0) return false;
    for (const TableId table : needed_for({report.material, metric})) {
      if (!unusable_.contains(table)) continue;
      if (report.ok()) {
        report.faults.push_back(
            {FaultKind::unchecked, fmt::format("{} cannot be checked without a sound {}",
                                               file_name({report.material, metric}), file_name(table))});
      }
      return false;
    }
    return true;
  }

  bool try_pass(MaterialReport& report, Distances distances) {
    Pass pass(tablebase_, report.material, distances, [&](std::uint64_t more) { advance(report.material, more); });
    try {
      with_threads(options_.threads, [&] { run_pass(pass); });
    } catch (const MissingTable& missing) {
      report.faults.push_back(fault_of(missing));
      return false;
    } catch (const StorageError& fault) {
      report.faults.push_back({FaultKind::damaged, fault.what()});
      return false;
    }
    note_wrong_values(report, pass.findings(), distances);
    if (options_.level != VerifyLevel::sample) compare_digests(report, pass.findings(), distances);
    if (options_.level == VerifyLevel::deep) {
      counted_[rules_.any() ? report.material : report.material.swapped()] = pass.findings().outcomes;
    }
    return true;
  }

  void run_pass(Pass& pass) {
    if (rules_.any()) return check_under_rules(pass, options_);
    const bool deep = options_.level == VerifyLevel::deep;
    if (options_.level == VerifyLevel::sample) return sample_tables(pass, options_.sample_size, options_.seed);
    if (pass.distances.any()) return deep ? prove_distances(pass) : digest_tables(pass);
    const std::uint64_t spare = memory_allowed() - std::min(memory_allowed(), working_memory(pass.material));
    rows_.start_afresh(
        std::clamp(spare, least_reply_bytes(pass.material), checking::useful_reply_bytes(variant_, pass.material)));
    return deep ? checking::prove_outcomes(pass, rows_) : checking::digest_outcomes(pass, rows_);
  }

  void note_wrong_values(MaterialReport& report, const Findings& findings, Distances distances) const {
    report.positions = findings.positions;
    report.wrong_values = findings.wrong;
    for (const auto& [position, stored, due, text] : findings.examples) {
      const std::string truth =
          due ? "its moves make it " + checked_text(*due, distances) : "the winning moves only lead round in a circle";
      report.faults.push_back({FaultKind::wrong_value,
                               !text.empty() ? text
                                             : fmt::format("{} is stored as {}, but {}", to_fen(variant_, position),
                                                           checked_text(stored, distances), truth),
                               position});
    }
  }

  void compare_digests(MaterialReport& report, const Findings& findings, Distances distances) const {
    const DigestList& list = options_.digests != nullptr ? *options_.digests : DigestList::published();
    const Digests listed = list.find(variant_, report.material, rules_);
    for (const Metric metric : all_metrics) {
      if (!distances.has(metric)) continue;
      const auto nth = static_cast<std::size_t>(metric);
      report.digests[nth] = digest_text(findings.digests[nth]);
      if (listed[nth] == report.digests[nth]) {
        ++report.digests_matched;
      } else if (!listed[nth].empty()) {
        report.faults.push_back({FaultKind::wrong_digest,
                                 fmt::format("{} has the digest {}, where the list has {}",
                                             file_name({report.material, metric}), report.digests[nth], listed[nth])});
      }
    }
  }

  /// The generator counted forced captures by its own means, so this also checks how they are played out here.
  void compare_counts(MaterialReport& report) const {
    const auto counted = counted_.find(report.material);
    if (!report.ok() || counted == counted_.end() || reports_.at(report.material.swapped()).wrong_values > 0) return;
    for (const Metric metric : report.metrics) {
      const OutcomeCounts stated = counts_in_header(tablebase_, {report.material, metric});
      if (stated == counted->second) continue;
      report.faults.push_back(
          {FaultKind::wrong_value,
           fmt::format("{} states {} wins and {} losses, but its values give {} and {}",
                       file_name({report.material, metric}), count_text(stated.wins), count_text(stated.losses),
                       count_text(counted->second.wins), count_text(counted->second.losses))});
    }
  }

  void require_not_stopped() const {
    if (options_.stop.stop_requested()) throw Cancelled("the verification was stopped");
  }

  void advance(Material material, std::uint64_t positions) {
    require_not_stopped();
    done_ += positions;
    if (!options_.on_progress || done_ == 0) return;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const double rate = static_cast<double>(done_) / std::max(seconds, 1e-9);
    options_.on_progress({{material}, done_, total_, seconds, rate, static_cast<double>(total_ - done_) / rate});
  }

  const Tablebase& tablebase_;
  const Variant& variant_;
  const DrawRules& rules_;
  const VerifyOptions& options_;
  checking::TableRows rows_;
  std::set<Material> asked_;
  std::map<Material, MaterialReport, decltype(&listed_before)> reports_{listed_before};
  std::set<TableId> unusable_;
  std::set<Material> checked_;
  std::map<Material, OutcomeCounts> counted_;
  std::uint64_t done_ = 0;
  std::uint64_t total_ = 0;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace

std::string_view name_of(FaultKind kind) {
  constexpr std::array<std::string_view, 5> names{"missing", "damaged", "unchecked", "wrong_value", "wrong_digest"};
  return names[static_cast<std::size_t>(kind)];
}

std::vector<Material> materials_present(const Tablebase& tablebase) {
  std::set<Material, decltype(&listed_before)> present(listed_before);
  for (const Metric metric : all_metrics) {
    if (metric == Metric::dtw && tablebase.rules().any()) continue;
    for (const Material material : tablebase.materials(metric)) present.insert(material);
  }
  return {present.begin(), present.end()};
}

std::vector<MaterialReport> verify_tables(const Tablebase& tablebase, const std::vector<Material>& materials,
                                          const VerifyOptions& options) {
  return Verifier(tablebase, materials, options).run();
}

}  // namespace crownhead
