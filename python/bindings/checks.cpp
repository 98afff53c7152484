// The commands check, claims and verify. Each gives the lines that the program prints with --json.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/books/report_json.hpp"
#include "analysis/claims/judgement_json.hpp"
#include "crownhead/analysis/judge.hpp"
#include "platform/console.hpp"
#include "python/bindings/bindings.hpp"
#include "verify/report_json.hpp"

namespace crownhead::python {
namespace {

/// The games' reports, and remarks on the files' encodings.
std::pair<Texts, Texts> check_books(Text folder, const Game& game, bool force_variant, const std::string& draw_rules,
                                    const Texts& files, const std::optional<std::string>& encoding,
                                    const Control& control) {
  BookJudge judge(Library(folder), game.variant, {force_variant, draw_rules, control.budget});
  Texts reports;
  Texts warnings;
  for (const std::string& file : files) {
    bool has_bad_bytes = false;
    const ByteSource bytes = [input = InputStream(file)](std::span<char> buffer) { return input.read(buffer); };
    PdnReader reader(encoding ? decoded_source(bytes, *encoding, [&] { has_bad_bytes = true; }) : bytes);
    const std::size_t before = reports.size();
    while (const std::optional<PdnGame> read = reader.next()) {
      control.budget.require_time();
      Json report{{"file", file}};
      report.update(report_json(*read, judge.judge(*read)));
      reports.push_back(json_text(report));
    }
    if (reports.size() == before) throw InvalidInput(file + ": there is no PDN game in it");
    if (has_bad_bytes) {
      warnings.push_back(fmt::format("{}: some bytes are not {}, and were read as U+FFFD", as_utf8(file), *encoding));
    }
    if (const std::uint64_t line = reader.latest_guessed_line(); line != 0) {
      warnings.push_back(fmt::format("{}: line {} is not UTF-8, and was read as windows-1252; encoding= names another",
                                     as_utf8(file), line));
    }
  }
  return {reports, warnings};
}

Texts judge_claims(Text folder, const Game& game, bool only_variant, const std::string& draw_rules, const Texts& files,
                   Text name, const Control& control) {
  Oracles oracles(Library(folder), control.budget, draw_rules);
  Texts judgements;
  for (const Claim& claim : chosen_claims(files, game.variant, only_variant, name)) {
    control.budget.require_time();
    judgements.push_back(json_text(judgement_json(claim, judge_claim(oracles, claim))));
  }
  return judgements;
}

Texts verify(Text folder, const Game& game, const std::string& draw_rules, const Texts& materials, bool deep,
             std::optional<std::int64_t> sample, std::optional<std::int64_t> seed, bool digests,
             const std::optional<std::string>& against, const std::optional<std::string>& record, std::uint64_t memory,
             const Control& control) {
  const FolderCheck check{
      materials_named(game.variant, materials), draw_rules, deep, digests, sample, seed, against, record};
  const Budget& budget = control.budget;
  const VerifyOptions options{
      .threads = budget.threads,
      .memory = memory,
      .on_progress = budget.on_progress,
      .stop = budget.stop,
      .build_missing = [&](const Tablebase& tablebase, TableId table) { OnDemand(tablebase, budget).try_for(table); }};
  Texts reports;
  for (const MaterialReport& report : verify_folder(Tablebase(folder, game.variant), check, options)) {
    reports.push_back(json_text(report_json(game.variant, report)));
  }
  return reports;
}

}  // namespace

void bind_checks(py::module_& module) {
  module.def("check", &check_books, WithoutGil());
  module.def("claims", &judge_claims, WithoutGil());
  module.def("verify", &verify, WithoutGil());
}

}  // namespace crownhead::python
