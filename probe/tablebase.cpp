#include "crownhead/probe/tablebase.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/conversion.hpp"
#include "probe/generate_command.hpp"
#include "probe/open_tables.hpp"
#include "rules/capture_test.hpp"

namespace crownhead {
namespace {

/// How far a probe may go for its answer.
enum class Effort : std::uint8_t { memory_only, read_files, insist };

}  // namespace

class Tablebase::Prober {
 public:
  Prober(std::filesystem::path folder, Variant variant, const TablebaseOptions& options)
      : tables_(std::move(folder), std::move(variant), options), can_capture_(tables_.variant()) {}

  [[nodiscard]] OpenTables& tables() { return tables_; }
  [[nodiscard]] const Variant& variant() const { return tables_.variant(); }

  const OpenTable* table(TableId id, Effort effort) {
    if (id.material.piece_count() > max_pieces) {
      if (effort == Effort::insist) require_indexable(variant(), id.material);
      return nullptr;
    }
    if (const OpenTable* open = tables_.if_open(id); open != nullptr || effort == Effort::memory_only) return open;
    const OpenTable* opened = tables_.open(id);
    if (opened == nullptr && effort == Effort::insist) {
      require_indexable(variant(), id.material);
      throw MissingTable(tables_.folder(), variant(), id);
    }
    return opened;
  }

  std::optional<Outcome> wdl(const Position& position, Effort effort, int depth = 0) {
    if (is_stored(position)) {
      const std::optional<Code> code = look_up<false>(position, Metric::wdl, effort);
      if (code != left_out) return code ? std::optional(code->outcome()) : std::nullopt;
      // Each further ply of this search takes a capture or a crowning, unless both tables of a pair are left out.
      if (depth > 8 * max_pieces) {
        tables_.if_open({Material::of(position)})->file().refuse("is left to its swapped table, and that one to it");
      }
    }
    return best_reply(position, effort, depth);
  }

  /// Needs the outcome, which is not a draw, since that decides which replies count.
  std::optional<Plies> distance(const Position& position, Outcome outcome, Metric metric) {
    if (is_stored(position)) {
      const std::optional<Code> code = look_up<true>(position, metric, Effort::read_files);
      if (!code) return std::nullopt;
      if (code->outcome() != outcome) {
        tables_.open({Material::of(position), metric})->file().refuse("disagrees with its wdl table");
      }
      return code->plies(variant(), metric);
    }
    const MoveList moves = legal_moves(variant(), position);
    if (moves.empty()) return Plies{0};
    std::optional<Plies> best;
    for (const Move& move : moves) {
      const Position next = play(position, move);
      if (outcome == Outcome::win && wdl(next, Effort::read_files) != Outcome::loss) continue;
      const std::optional<Plies> rest = metric == Metric::dtc && ends_dtc(variant(), position, move)
                                            ? Plies{0}
                                            : distance(next, reversed(outcome), metric);
      if (!rest) return std::nullopt;
      if (!best || (outcome == Outcome::win) == (rest->next() < *best)) best = rest->next();
    }
    return best;
  }

 private:
  [[nodiscard]] bool is_stored(const Position& position) const {
    return position.has_both_sides() && !(variant().rules().compulsory_capture && can_capture_(position));
  }

  template <bool Distances>
  std::optional<Code> look_up(const Position& position, Metric metric, Effort effort) {
    const OpenTable* open = table({Material::of(position), metric}, effort);
    if (open == nullptr) return std::nullopt;
    const TableCell cell = open->index().rank(position);
    const std::optional<Code> code = open->cached<Distances>(cell);
    if (code || effort == Effort::memory_only) return code;
    return open->load(*tables_.file_of(*open), cell);
  }

  std::optional<Outcome> best_reply(const Position& position, Effort effort, int depth) {
    if (position.mover().all().empty()) return variant().outcome_without_moves();
    // Without a bound on the pieces, a crowded board could make the captures branch for ever.
    if (position.piece_count() > 2 * max_pieces && !position.waiter().all().empty()) {
      table({Material::of(position), Metric::wdl}, effort);
      return std::nullopt;
    }
    const MoveList moves = legal_moves(variant(), position);
    if (moves.empty()) return variant().outcome_without_moves();
    Outcome best = Outcome::loss;
    for (const Move& move : moves) {
      const std::optional<Outcome> reply = wdl(play(position, move), effort, depth + 1);
      if (!reply) return std::nullopt;
      best = std::max(best, reversed(*reply));
      if (best == Outcome::win) break;
    }
    return best;
  }

  OpenTables tables_;
  CaptureTest can_capture_;
};

MissingTable::MissingTable(const std::filesystem::path& folder, const Variant& variant, TableId missing)
    : StorageError(fmt::format("{} is missing; if there is room (--dry-run tells the cost), build it with: {}",
                               table_path(folder, variant, missing).string(),
                               generate_command(folder, variant, {&missing, 1}))),
      table(missing) {}

Tablebase::Tablebase(std::filesystem::path folder, Variant variant, const TablebaseOptions& options)
    : prober_(std::make_unique<Prober>(std::move(folder), std::move(variant), options)) {}
Tablebase::Tablebase(Tablebase&&) noexcept = default;
Tablebase& Tablebase::operator=(Tablebase&&) noexcept = default;
Tablebase::~Tablebase() = default;

const Variant& Tablebase::variant() const { return prober_->variant(); }
const std::filesystem::path& Tablebase::folder() const { return prober_->tables().folder(); }

Outcome Tablebase::wdl(const Position& position) const {
  if (!variant().allows(position)) require_legal(variant(), position);
  return *prober_->wdl(position, Effort::insist);
}

std::optional<Outcome> Tablebase::find_wdl(const Position& position) const {
  if (!variant().allows(position)) require_legal(variant(), position);
  return prober_->wdl(position, Effort::read_files);
}

std::optional<Outcome> Tablebase::cached_wdl(const Position& position) const {
  return variant().allows(position) ? prober_->wdl(position, Effort::memory_only) : std::nullopt;
}

std::optional<Plies> Tablebase::distance(const Position& position, Metric metric) const {
  if (metric == Metric::wdl) throw InvalidInput("wdl is not a distance; ask for dtw or dtc");
  const Value value = probe(position);
  return metric == Metric::dtw ? value.dtw : value.dtc;
}

Value Tablebase::probe(const Position& position) const {
  Value value{wdl(position)};
  if (value.wdl == Outcome::draw) return value;
  // A forced capture might do without its own table, but a distance that comes and goes would puzzle users.
  const auto distance_by = [&](Metric metric) -> std::optional<Plies> {
    if (position.has_both_sides() && !has({Material::of(position), metric})) return std::nullopt;
    return prober_->distance(position, value.wdl, metric);
  };
  value.dtw = distance_by(Metric::dtw);
  value.dtc = distance_by(Metric::dtc);
  return value;
}

bool Tablebase::has(TableId table) const {
  const auto is_side = [](Force force) { return force.kings >= 0 && force.men >= 0 && force.size() > 0; };
  return is_side(table.material.mover) && is_side(table.material.waiter) &&
         prober_->table(table, Effort::read_files) != nullptr;
}

std::vector<Material> Tablebase::materials(Metric metric) const { return materials_in(folder(), variant(), metric); }

TableSummary Tablebase::summary(TableId table) const {
  require_indexable(variant(), table.material);
  return prober_->table(table, Effort::insist)->summary();
}

void Tablebase::check(TableId table) const {
  require_indexable(variant(), table.material);
  const std::optional<File> file = File::open_to_read(prober_->table(table, Effort::insist)->file().path());
  if (!file) throw MissingTable(folder(), variant(), table);
  const TableFile contents(*file, variant(), table);
  for (std::uint64_t block = 0; block < contents.block_count(); ++block)
    std::ignore = contents.read_block(*file, block);
}

void Tablebase::refresh() const { prober_->tables().forget_missing(); }

}  // namespace crownhead
