#include "generator/solver/build_context.hpp"

#include "generator/solver/footprints.hpp"
#include "generator/solver/solved_tables.hpp"

namespace crownhead {

BuildContext::BuildContext(std::filesystem::path folder, const Variant& variant, const GenerateOptions& options,
                           const Allowance& allowance)
    : folder_(std::move(folder)),
      variant_(variant),
      options_(options),
      instructions_(std::min(best_instruction_set(), options.instructions.value_or(InstructionSet::avx512))),
      workspace_(allowance.memory),
      pager_(workspace_, options.scratch.empty() ? variant_folder(folder_, variant) : options.scratch,
             allowance.spare_disk),
      allowance_(allowance) {
  last_piece_[0] = std::make_unique<LastPieceTargets>(variant, *axis({.men = 1}));
  last_piece_[1] = std::make_unique<LastPieceTargets>(variant, *axis({.kings = 1}));
}

BuildContext::~BuildContext() = default;

Form BuildContext::form_of(TableId table) const {
  const bool large = position_count(variant_, table.material) > options_.most_positions_with_wins;
  return table.metric != Metric::wdl && large ? Form::losses : Form::whole;
}

SolvedTables& BuildContext::solved(Metric metric, Scale scale) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<SolvedTables>& solved = solved_[{metric, scale}];
  if (!solved) {
    // Two short of the draw's score, so that one more step is still told apart from a draw.
    constexpr int long_step_limit = 32765;
    const Scoring scoring{
        scale, metric,
        scale == Scale::long_distances ? long_step_limit : std::clamp(options_.short_step_limit, 2, 125)};
    solved = std::make_unique<SolvedTables>(*this, scoring, make_kernels(instructions_, variant_, scoring));
  }
  return *solved;
}

std::shared_ptr<const Axis> BuildContext::axis(Force force) {
  return workspace_.get<Axis>(
      {Workspace::Kind::axis, force}, [&] { return std::make_shared<Axis>(variant_, force); },
      static_cast<std::size_t>(2 * axis_bytes(variant_, force)));
}

std::shared_ptr<const Axis> BuildContext::crowned_axis(Force force) {
  return force.men > 0 && variant_.has_kings() ? axis(force.crowned()) : nullptr;
}

std::shared_ptr<const KingMoves> BuildContext::king_moves(int kings) {
  const Force force{.kings = kings};
  return workspace_.get<KingMoves>(
      {Workspace::Kind::king_moves, force}, [&] { return std::make_shared<KingMoves>(variant_, *axis(force)); },
      static_cast<std::size_t>(KingMoves::memory_bytes(variant_, kings)));
}

std::uint64_t BuildContext::panel_size(Force opponent, Metric metric) {
  if (options_.panel_size != 0) return options_.panel_size;
  return usual_panel_size(opponent.size(), largest_tile(axis(opponent)->tiles()), metric);
}

void BuildContext::count_reader(const SheetName& sheet, int change) {
  const std::scoped_lock lock(mutex_);
  readers_[sheet] += change;
  if (readers_[sheet] == 0) readers_.erase(sheet);
}

int BuildContext::readers(const SheetName& sheet) const {
  const std::scoped_lock lock(mutex_);
  const auto count = readers_.find(sheet);
  return count == readers_.end() ? 0 : count->second;
}

std::shared_ptr<BlockNotes> BuildContext::notes(Material material) {
  if (!has_reader({.table = {material}, .entries = Entries::notes})) return nullptr;
  const BlockGrid grid(index(material));
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<BlockNotes>& notes = notes_[material];
  if (!notes) notes = std::make_shared<BlockNotes>(workspace_, grid);
  return notes;
}

void BuildContext::tidy() {
  std::vector<SolvedTables*> all;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [scale, solved] : solved_) all.push_back(solved.get());
    std::erase_if(
        notes_, [&](const auto& own) { return !readers_.contains({.table = {own.first}, .entries = Entries::notes}); });
  }
  for (SolvedTables* const solved : all) solved->shelf().drop_unread();
  workspace_.tidy();
}

void BuildContext::check_stop() const {
  if (abandoned_ || options_.stop.stop_requested()) {
    throw Cancelled("the build was stopped; running it again carries on");
  }
}

}  // namespace crownhead
