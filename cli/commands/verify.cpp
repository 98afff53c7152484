#include "crownhead/verify/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/building.hpp"
#include "cli/input.hpp"
#include "cli/json.hpp"
#include "crownhead/analysis/solve.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/oracle/on_demand.hpp"
#include "oracle/build_hint.hpp"
#include "platform/text.hpp"
#include "verify/report_json.hpp"

namespace crownhead::cli {
namespace {

class VerifyCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Check the files in the folder, or prove their values"; }

  std::vector<Argument> arguments() override {
    return {{"MATERIAL", &materials_, "The endings to check (all that are in the folder)"},
            {"--pieces", &pieces_, "Check every ending of up to N pieces, and expect them all", "N"},
            {"--per-side", &per_side_, "With --pieces: only endings with at most N pieces a side", "N"},
            {"--deep", &check_.deep, "Prove every value and distance"},
            {"--sample", &check_.sample, "Check N random positions of each ending against their moves", "N"},
            {"--seed", &check_.seed, "Picks the sample (1)", "N"},
            {"--digests", &check_.digests, "Compare the values with the published digests, as --deep does too"},
            {"--against", &against_, "Compare with this list of digests instead", "FILE"},
            {"--record", &record_, "If all is well, add the digests to this list", "FILE"},
            {"--certificate", &certificate_, "Check a proof that 'solve' has written, or - for standard input", "FILE"},
            {"--memory", &memory_, "The most memory for a proof, like 8G (a safe share of the machine's)", "SIZE"}};
  }

  ExitStatus run(const Common& common) override {
    if (certificate_) return run_on_certificate(common, *certificate_);
    check_.draw_rules = common.draw_rules;
    check_.against = against_;
    check_.record = record_;
    const VerifyLevel level = checked_level();
    check_.materials = chosen_materials(common.variant, pieces_, per_side_, materials_);
    const Tablebase tablebase(common.folder, common.variant);
    std::vector<MissingTable> missing;
    const DrawRules rules = RuleChoice(common.variant, common.draw_rules).for_positions();
    if (check_.materials.empty() &&
        std::ranges::all_of(std::array{Metric::wdl, Metric::dtw, Metric::dtc},
                            [&](Metric metric) { return tablebase.materials(metric).empty(); })) {
      throw StorageError(no_tables_text(tablebase.under(rules), common.threads));  // which has their price
    }
    const std::vector<MaterialReport> reports = verify_folder(tablebase, check_, options_for(common, missing));
    if (!common.json) print_reports(reports, level);
    report_missing(common, tablebase, missing);
    if (missing.empty() && tablebase.under(rules).materials().empty() && rules.any())
      report(no_tables_text(tablebase.under(rules), common.threads));
    return status_of_reports(reports);
  }

 private:
  [[nodiscard]] ExitStatus run_on_certificate(const Common& common, const std::string& path) const {
    if (!materials_.empty() || pieces_ || per_side_ || against_ || record_ || checked_level() != VerifyLevel::checksums)
      throw UsageError("--certificate names its own tables, and goes with no other check");
    const std::uint64_t memory = memory_ ? memory_->bytes : 0;
    const Tablebase tablebase(common.folder, common.variant, cache_for_solving(memory));
    const CertificateReport found =
        check_certificate(tablebase, open_input(path), common.draw_rules,
                          {.threads = common.threads, .memory = memory, .on_progress = progress_printer()});
    if (common.json) print_json(report_json(found));
    if (found.fault) {
      report("the certificate is refused: " + *found.fault);
    } else if (!common.json) {
      print_line(
          fmt::format("{}: {} is {} for the side to move, with draw rules {}.\n"
                      "The proof has {} positions, and rests on {} tables, whose digests match.",
                      coloured("ok", Outcome::win), found.fen, proof_text(found.proof), found.draw_rules,
                      count_text(found.positions), found.tables));
    }
    return found.ok() ? ExitStatus::done : ExitStatus::refused;
  }

  [[nodiscard]] VerifyLevel checked_level() const {
    try {
      return check_.level();
    } catch (const InvalidInput& fault) {
      throw UsageError(fault.what());
    }
  }

  [[nodiscard]] VerifyOptions options_for(const Common& common, std::vector<MissingTable>& missing) const {
    const auto print_report_json = [&](const MaterialReport& one) {
      if (!common.json) return;
      for (const TableFault& fault : one.faults) {
        if (fault.kind != FaultKind::unchecked) report(fault.message);
      }
      print_json(report_json(common.variant, one));
      flush_output();
    };
    const auto note_missing = [&](const MissingTable& fault) {
      missing.push_back(fault);
      return table_path(common.folder, common.variant, fault.table, fault.draw_rules).string() + " is missing";
    };
    const auto build = [&](const Tablebase& tablebase, TableId table) {
      OnDemand(tablebase, building_budget(common)).try_for(table);
    };
    return {.threads = common.threads,
            .memory = memory_ ? memory_->bytes : 0,
            .on_progress = progress_printer(),
            .on_report = print_report_json,
            .describe_missing = note_missing,
            .build_missing = build};
  }

  /// One command for each set of draw rules, in place of one for each table.
  void report_missing(const Common& common, const Tablebase& tablebase,
                      const std::vector<MissingTable>& missing) const {
    const DrawRules expected =
        check_.materials.empty() ? DrawRules{} : RuleChoice(common.variant, common.draw_rules).for_positions();
    std::map<std::string, std::pair<DrawRules, std::vector<TableId>>> by_rules;
    for (const MissingTable& fault : missing) {
      auto& [rules, tables] = by_rules[fault.draw_rules.name];
      rules = fault.draw_rules.any() ? fault.draw_rules : expected;
      tables.push_back(fault.table);
    }
    for (const auto& [name, wanted] : by_rules) {
      report("as for all that is missing, " +
             build_hint(tablebase.under(wanted.first), wanted.second, common.threads).text());
    }
  }

  static ExitStatus status_of_reports(const std::vector<MaterialReport>& reports) {
    ExitStatus status = ExitStatus::done;
    for (const MaterialReport& one : reports) {
      for (const TableFault& fault : one.faults) {
        const bool in_values = fault.kind == FaultKind::wrong_value || fault.kind == FaultKind::wrong_digest;
        status = std::max(status, in_values ? ExitStatus::refused : ExitStatus::storage);
      }
    }
    return status;
  }

  /// The plain tables, and then those of each set of draw rules under its name.
  static void print_reports(const std::vector<MaterialReport>& reports, VerifyLevel level) {
    for (auto first = reports.begin(); first != reports.end();) {
      const auto end = std::find_if(first, reports.end(),
                                    [&](const MaterialReport& one) { return one.draw_rules != first->draw_rules; });
      if (first->draw_rules != "none") print_line(fmt::format("\nUnder the {} draw rules:", first->draw_rules));
      print_summary({first, end}, level);
      first = end;
    }
  }

  static void print_summary(std::span<const MaterialReport> reports, VerifyLevel level) {
    std::size_t failed = 0;
    std::size_t files = 0;
    std::size_t matched = 0;
    std::uint64_t positions = 0;
    for (const MaterialReport& one : reports) {
      files += one.metrics.size();
      matched += one.digests_matched;
      positions += one.positions;
      if (one.ok()) continue;
      ++failed;
      print_line(coloured(name_of(one.material), Outcome::loss) +
                 (one.wrong_values > 0 ? fmt::format(": {} wrong", count_text(one.wrong_values)) : ""));
      for (const TableFault& fault : one.faults) print_line("  " + fault.message);
    }
    if (failed > 0) return print_line(fmt::format("\n{} of {} endings failed.", failed, reports.size()));
    print_line(fmt::format("{}: {} file{}, whole and with valid checksums; none that they need is missing.",
                           coloured("ok", Outcome::win), files, files == 1 ? "" : "s"));
    if (level == VerifyLevel::checksums) print_line("The values were not looked at; --deep proves them.");
    if (level == VerifyLevel::sample) {
      print_line(count_text(positions) +
                 " positions agree with their moves. A sample is no proof; --deep without --sample is.");
    }
    if (level == VerifyLevel::deep) print_line("All " + count_text(positions) + " positions follow from their moves.");
    if (level == VerifyLevel::deep || level == VerifyLevel::digests) {
      print_line(fmt::format("Digests that match the list: {}. Not listed: {}.", matched, files - matched));
    }
  }

  std::vector<std::string> materials_;
  std::optional<std::int64_t> pieces_;
  std::optional<std::int64_t> per_side_;

  std::optional<std::string> against_;
  std::optional<std::string> record_;
  std::optional<std::string> certificate_;
  std::optional<Size> memory_;
  FolderCheck check_;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace crownhead::cli
