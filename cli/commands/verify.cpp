#include "crownhead/verify/verifier.hpp"

#include <fmt/format.h>

#include <ranges>

#include "oracle/build_hint.hpp"
#include "cli/building.hpp"
#include "cli/draw_rules.hpp"
#include "cli/json.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/verify/ruled_verifier.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class VerifyCommand : public Command {
 public:
  [[nodiscard]] std::string name() const override { return "verify"; }
  [[nodiscard]] std::string summary() const override { return "Check the files in the folder, or prove their values"; }

  std::vector<Argument> arguments() override {
    return {{"MATERIAL", &materials_, "The endings to check (all that are in the folder)"},
            {"--pieces", &pieces_, "Check every ending of up to N pieces, and expect them all", "N"},
            {"--per-side", &per_side_, "With --pieces: only endings with at most N pieces a side", "N"},
            {"--deep", &deep_, "Prove every value and distance"},
            {"--sample", &sample_, "Check N random positions of each ending against their moves", "N"},
            {"--seed", &seed_, "Picks the sample (1)", "N"},
            {"--digests", &digests_, "Compare the values with the published digests, as --deep does too"},
            {"--against", &against_, "Compare with this list of digests instead", "FILE"},
            {"--record", &record_, "If all is well, add the digests to this list", "FILE"},
            draw_rules_.argument(),
            {"--memory", &memory_, "The most memory for --deep, like 8G (a safe share of the machine's)", "SIZE"}};
  }

  ExitStatus run(const Common& common) override {
    VerifyOptions options = read_options(common);
    const Tablebase tablebase(common.folder, common.variant);
    std::optional<RuledTablebase> ruled;
    if (const std::optional<DrawRules> rules = draw_rules_.rules(common.variant)) ruled.emplace(tablebase, *rules);
    const std::vector<Material> materials = read_materials(tablebase, ruled, common.threads);
    const DigestList theirs = against_ ? DigestList::read(*against_) : DigestList{};
    if (against_) options.digests = &theirs;
    DigestList record = record_ && std::filesystem::exists(*record_) ? DigestList::read(*record_) : DigestList{};
    if (common.json) options.on_report = [&](const MaterialReport& one) { print_report_json(common.variant, one); };
    std::vector<TableId> missing;
    options.describe_missing = [&](TableId table) {
      missing.push_back(table);
      return table_path(common.folder, common.variant, table).string() + " is missing";
    };

    const std::vector<MaterialReport> reports = verify_tables(tablebase, materials, options);
    options.on_progress = nullptr;  // takes its line off the screen
    if (!common.json) print_reports(reports, options.level);
    if (!missing.empty()) {
      report("as for all that is missing, " +
             build_hint(common.folder, common.variant, missing, common.threads).text());
    }
    const ExitStatus status = status_of_reports(reports);
    if (record_ && status == ExitStatus::done) {
      for (const MaterialReport& one : reports) record.set(common.variant, one.material, one.digests);
      record.write(*record_);
    }
    return ruled && status == ExitStatus::done ? verify_under_rules(common, *ruled, materials) : status;
  }

 private:
  [[nodiscard]] ExitStatus verify_under_rules(const Common& common, const RuledTablebase& tablebase,
                                              const std::vector<Material>& materials) const {
    const DrawRules& rules = tablebase.referee().rules();
    VerifyOptions options = read_options(common);
    if (options.level == VerifyLevel::digests) options.level = VerifyLevel::checksums;
    if (options.level != VerifyLevel::checksums) build_needs(common, tablebase, materials);
    if (common.json)
      options.on_report = [&](const MaterialReport& one) { print_report_json(common.variant, one, rules.name); };
    const std::vector<MaterialReport> reports = verify_tables(tablebase, materials, options);
    options.on_progress = nullptr;
    if (!common.json) {
      print_line(fmt::format("\nUnder the {} draw rules:", rules.name));
      print_reports(reports, options.level, false);
    }
    return status_of_reports(reports);
  }

  /// The values are proved through their needs, so those are built if that takes only seconds.
  static void build_needs(const Common& common, const RuledTablebase& tablebase,
                          const std::vector<Material>& materials) {
    OnDemand on_demand(tablebase.plain(), on_demand_options(common));
    for (const Material material : materials | std::views::reverse) {
      try {
        if (!tablebase.has({material}) || tablebase.has({material, Metric::dtc})) continue;
        on_demand.require_table(tablebase.referee().rules(), {material, Metric::dtc});
      } catch (const StorageError&) {
        return;  // the reports say what is missing or damaged
      }
    }
  }

  [[nodiscard]] VerifyOptions read_options(const Common& common) const {
    const bool wants_digests = digests_ || against_ || record_;
    if (sample_ && *sample_ < 1) throw UsageError("--sample takes a number from 1");
    if (sample_ && wants_digests) throw UsageError("a digest takes every value, so it does not go with --sample");
    if (seed_ && !sample_) throw UsageError("--seed goes with --sample");
    VerifyOptions options{.seed = static_cast<std::uint64_t>(seed_.value_or(1)),
                          .threads = common.threads,
                          .memory = memory_ ? memory_->bytes : 0,
                          .on_progress = progress_printer()};
    if (wants_digests) options.level = VerifyLevel::digests;
    if (deep_) options.level = VerifyLevel::deep;
    if (sample_) {
      options.level = VerifyLevel::sample;
      options.sample_size = *sample_;
    }
    return options;
  }

  [[nodiscard]] std::vector<Material> read_materials(const Tablebase& tablebase,
                                                     const std::optional<RuledTablebase>& ruled, int threads) const {
    const Variant& variant = tablebase.variant();
    std::vector<Material> materials = chosen_materials(variant, pieces_, per_side_, materials_);
    if (materials.empty()) materials = ruled ? ruled->materials() : materials_present(tablebase);
    if (materials.empty() && ruled) throw StorageError(no_tables_text(*ruled));
    if (materials.empty()) throw StorageError(no_tables_text(tablebase.folder(), variant, threads));
    return materials;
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

  void print_report_json(const Variant& variant, const MaterialReport& one, const std::string& rules = "") const {
    Json json{{"material", name_of(one.material)},
              {"ok", one.ok()},
              {"tables", Json::array()},
              {"positions", one.positions},
              {"sampled", sample_.has_value()},
              {"wrong_values", one.wrong_values},
              {"digests", Json::object()},
              {"digests_matched", one.digests_matched},
              {"faults", Json::array()}};
    if (!rules.empty()) json["draw_rules"] = rules;
    for (const Metric metric : one.metrics) {
      json["tables"].push_back(name_of(metric));
      const std::string& digest = one.digests[static_cast<std::size_t>(metric)];
      if (!digest.empty()) json["digests"][std::string(name_of(metric))] = digest;
    }
    for (const TableFault& fault : one.faults) {
      json["faults"].push_back({{"kind", name_of(fault.kind)},
                                {"message", fault.message},
                                {"fen", fault.position ? Json(to_fen(variant, *fault.position)) : Json()}});
      if (fault.kind != FaultKind::unchecked) report(fault.message);
    }
    print_json(json);
    flush_output();
  }

  static void print_reports(const std::vector<MaterialReport>& reports, VerifyLevel level, bool with_digests = true) {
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
    if (with_digests && (level == VerifyLevel::deep || level == VerifyLevel::digests)) {
      print_line(fmt::format("Digests that match the list: {}. Not listed: {}.", matched, files - matched));
    }
  }

  std::vector<std::string> materials_;
  std::optional<std::int64_t> pieces_;
  std::optional<std::int64_t> per_side_;
  std::optional<std::int64_t> sample_;
  std::optional<std::int64_t> seed_;
  std::optional<std::string> against_;
  std::optional<std::string> record_;
  std::optional<Size> memory_;
  DrawRulesOption draw_rules_;
  bool deep_ = false;
  bool digests_ = false;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace crownhead::cli
