// The commands check, claims, verify, solve and learn. Each gives the lines that the program prints with --json.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/books/report_json.hpp"
#include "analysis/claims/judgement_json.hpp"
#include "analysis/solving/solve_json.hpp"
#include "crownhead/analysis/judge.hpp"
#include "oracle/learned_json.hpp"
#include "platform/console.hpp"
#include "platform/encoding.hpp"
#include "python/bindings/bindings.hpp"
#include "verify/report_json.hpp"

namespace crownhead::python {
namespace {

Decoding decoding_of(const std::string& file, const std::optional<std::string>& encoding, Texts& warnings) {
  return {encoding, [&warnings, file](const std::string& fault) {
            warnings.push_back(fmt::format("{}: {}; encoding= names the encoding", as_utf8(file), fault));
          }};
}

/// The games' reports, and remarks on the files' encodings.
std::pair<Texts, Texts> check_books(Text folder, const Game& game, bool force_variant, const std::string& draw_rules,
                                    const Texts& files, const std::optional<std::string>& encoding,
                                    const std::optional<std::string>& certificates, const Control& control) {
  BookJudge judge(Library(folder), game.variant, {force_variant, draw_rules, control.budget, certificates});
  Texts reports;
  Texts warnings;
  for (const std::string& file : files) {
    PdnReader reader([input = InputStream(file)](std::span<char> buffer) { return input.read(buffer); },
                     {decoding_of(file, encoding, warnings), game.variant, force_variant});
    const std::size_t before = reports.size();
    while (const std::optional<PdnGame> read = reader.next()) {
      control.budget.require_time();
      Json report{{"file", file}};
      report.update(report_json(*read, judge.judge(*read)));
      reports.push_back(json_text(report));
    }
    if (reports.size() == before) throw InvalidInput(file + ": there is no PDN game in it");
  }
  return {reports, warnings};
}

/// Likewise.
std::pair<Texts, Texts> judge_claims(Text folder, const Game& game, bool only_variant, const std::string& draw_rules,
                                     const Texts& files, const std::optional<std::string>& encoding,
                                     const std::string& name, const std::optional<std::string>& certificates,
                                     const Control& control) {
  Oracles oracles(Library(folder), control.budget, draw_rules);
  Texts judgements;
  Texts warnings;
  const auto decoding = [&](const std::string& file) { return decoding_of(file, encoding, warnings); };
  for_each_claim({files, game.variant, only_variant, name, decoding}, [&](const Claim& claim) {
    judgements.push_back(json_text(judgement_json(claim, judge_claim(oracles, claim, certificates))));
  });
  return {judgements, warnings};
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

std::string verify_certificate(Text folder, const Game& game, const std::string& draw_rules, const std::string& file,
                               std::uint64_t memory, const Control& control) {
  const Budget& budget = control.budget;
  return json_text(report_json(check_certificate(
      Tablebase(folder, game.variant, cache_for_solving(memory)),
      [input = InputStream(file)](std::span<char> buffer) { return input.read(buffer); }, draw_rules,
      {.threads = budget.threads, .memory = memory, .on_progress = budget.on_progress, .stop = budget.stop})));
}

std::string solve_position(Text folder, const Game& game, const std::string& draw_rules, const std::string& fen,
                           bool moves, std::optional<double> seconds, std::uint64_t memory,
                           const std::optional<std::string>& certificate, const Control& control) {
  const Budget& budget = control.budget;
  const Tablebase tablebase = Tablebase(folder, game.variant, cache_for_solving(memory))
                                  .under(RuleChoice(game.variant, draw_rules).for_fen(game.variant, fen));
  const SolveOptions options{.moves = moves,
                             .seconds = seconds,
                             .threads = budget.threads,
                             .memory = memory,
                             .builds = budget.builds(2),
                             .certificate = certificate,
                             .stop = budget.stop};
  return json_text(solved_json(tablebase.referee(), solve(tablebase, parse_fen(tablebase.referee(), fen), options)));
}

std::string learn(Text folder, const Game& game, std::optional<std::uint64_t> positions, const Control& control) {
  LearningOptions options{.threads = control.budget.threads, .stop = control.budget.stop};
  options.positions = positions.value_or(options.positions);
  return json_text(learned_json(learn_evaluation(Tablebase(folder, game.variant, cache_for_learning()), options)));
}

}  // namespace

void bind_checks(py::module_& module) {
  module.def("check", &check_books, WithoutGil());
  module.def("claims", &judge_claims, WithoutGil());
  module.def("verify", &verify, WithoutGil());
  module.def("verify_certificate", &verify_certificate, WithoutGil());
  module.def("learn", &learn, WithoutGil());
  module.def("solve", &solve_position, WithoutGil());
}

}  // namespace crownhead::python
