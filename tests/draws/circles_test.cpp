#include "compression/block.hpp"
#include "compression/ruled_file.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "crownhead/verify/verifier.hpp"
#include "indexing/block_grid.hpp"
#include "tests/draws/ruled_tables.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

/// A pair's tables under a quiet count, solved from the wrong end: every plain win stands until its moves refute it.
/// So each value agrees with its moves, but a win may consist of stepping sideways for ever.
class Forgery {
 public:
  Forgery(Tablebase ruled, Material pair) : ruled_(std::move(ruled)), pair_(pair), limit_(ruled_.rules().quiet) {
    for (const Material material : materials_of(pair)) {
      TableIndex(variant(), material).for_each([&](TableCell, const Position& position) {
        needs_[position] = ruled_.plain().wdl(position) == Outcome::draw ? no_count : 0;
      });
    }
    for (bool changed = true; std::exchange(changed, false);) {
      for (auto& [position, need] : needs_) {
        const int due = need == no_count ? need : need_by_moves(position);
        changed = std::exchange(need, due) != due || changed;
      }
    }
  }

  /// Returns how many values it has changed.
  [[nodiscard]] int write() const {
    std::vector<std::function<void()>> writes;
    int changed = 0;
    for (const Material material : materials_of(pair_)) {
      const TableIndex index(variant(), material);
      const BlockGrid grid(index);
      std::vector<Bytes> outcomes;
      std::vector<Bytes> needs;
      OutcomeCounts counts;
      for (std::uint64_t block = 0; block < grid.block_count(); ++block) {
        std::vector<OutcomeBits> drawn(grid.cells_per_block() / 64);
        Bytes plies(grid.cells_per_block());
        index.for_each(grid.rows_of(block), grid.columns_of(block), [&](TableCell cell, const Position& position) {
          const int need = needs_.at(position);
          const Outcome plain = ruled_.plain().wdl(position);
          const Outcome forged = need == no_count ? Outcome::draw : plain;
          ++counts.of(forged);
          changed += forged != ruled_.wdl(position) ? 1 : 0;
          if (plain == Outcome::draw || can_capture(variant(), position)) return;
          const std::size_t at = grid.offset_of(cell);
          if (forged != Outcome::draw) plies[at] = static_cast<std::uint8_t>(need);
          if (forged == Outcome::draw)
            (plain == Outcome::win ? drawn[at / 64].wins : drawn[at / 64].losses) |= std::uint64_t{1} << at % 64;
        });
        outcomes.push_back(
            ruled_frame({reinterpret_cast<const std::uint8_t*>(drawn.data()), drawn.size() * sizeof(OutcomeBits)}));
        needs.push_back(ruled_frame(plies));
      }
      for (const Metric metric : {Metric::wdl, Metric::dtc}) {
        RuledHeader header = RuledHeader::of(variant(), ruled_.rules(), {material, metric});
        header.most_quiet = static_cast<std::uint8_t>(limit_);
        std::tie(header.wins, header.draws, header.losses) = std::tie(counts.wins, counts.draws, counts.losses);
        writes.emplace_back([header, frames = metric == Metric::wdl ? outcomes : needs,
                             path = table_path(ruled_.folder(), variant(), {material, metric}, ruled_.rules())] {
          write_ruled_file(path, header, [&](const FrameVisitor& visit) {
            for (std::uint64_t block = 0; block < frames.size(); ++block) {
              if (!frames[block].empty()) visit({block, 0}, frames[block]);
            }
          });
        });
      }
    }
    for (const auto& write_one : writes) write_one();
    return changed;
  }

 private:
  [[nodiscard]] const Variant& variant() const { return ruled_.variant(); }

  [[nodiscard]] int need_by_moves(const Position& position) const {
    const Outcome outcome = ruled_.plain().wdl(position);
    const MoveList moves = legal_moves(variant(), position);
    int best = outcome == Outcome::win ? no_count : 0;
    for (const Move& move : moves) {
      const Position after = play(position, move);
      const auto own = needs_.find(turned(variant().board(), after));
      const bool keeps = (own == needs_.end() ? ruled_ : ruled_.plain()).wdl(after) == reversed(outcome);
      const int rest = !keeps ? no_count : own == needs_.end() ? 0 : own->second;
      const int plies = rest != no_count && converts(position, move) ? 1 : rest + 1;
      best = outcome == Outcome::win ? std::min(best, plies) : std::max(best, plies);
    }
    return best > limit_ ? no_count : best;
  }

  Tablebase ruled_;
  Material pair_;
  int limit_;
  std::map<Position, int> needs_;  ///< with White to move
};

}  // namespace

TEST_CASE("A deep check refuses wins that only step sideways in a circle", "[cli]") {
  const TempFolder folder;
  const std::string rule_file = (folder.path() / "sideways.toml").string();
  write_file(rule_file, "base = \"turkish\"\nsize = 4\n[draw_rules]\nquiet = 2");
  const Variant variant = load_variant(rule_file);
  const DrawRules rules = *official_draw_rules(variant);
  const Material pair = parse_material(variant, "KMvK");
  generate(make_plan(folder.path(), variant, {.materials = {pair}, .dtc = true, .draw_rules = rules}));
  const auto verify = [&] {
    return run_crownhead(
        {"verify", "--deep", "--variant", rule_file, "--draw-rules", "official", "--dir", folder.path()});
  };
  REQUIRE(verify().status == 0);
  REQUIRE(Forgery(Tablebase(folder.path(), variant).under(rules), pair).write() > 0);
  const Finished forged = verify();
  CHECK(forged.status == 1);
  CHECK_THAT(forged.out + forged.err,
             ContainsSubstring("only lead round in a circle") && !ContainsSubstring("its moves make"));
}

}  // namespace crownhead::test
