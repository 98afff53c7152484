#include "generator/solver/build_context.hpp"

#include "generator/solver/footprints.hpp"

namespace crownhead {

BuildContext::BuildContext(std::filesystem::path folder, const Variant& variant, const GenerateOptions& options,
                           std::uint64_t memory, std::uint64_t crossing_memory)
    : folder_(std::move(folder)),
      variant_(variant),
      options_(options),
      instructions_(std::min(best_instruction_set(), options.instructions.value_or(InstructionSet::avx512))),
      workspace_(memory),
      crossing_memory_(crossing_memory) {
  last_piece_[0] = std::make_unique<LastPieceTargets>(variant, *axis({.men = 1}));
  last_piece_[1] = std::make_unique<LastPieceTargets>(variant, *axis({.kings = 1}));
}

Form BuildContext::form_of(TableId table) const {
  const bool large = position_count(variant_, table.material) > options_.most_positions_with_wins;
  return table.metric != Metric::wdl && large ? Form::losses : Form::standard;
}

Scoring BuildContext::scoring(Metric metric, Scale scale) const {
  // Two short of the draw's score, so that one more step is still told apart from a draw.
  constexpr int long_step_limit = 32765;
  return {scale, metric,
          scale == Scale::long_distances ? long_step_limit : std::clamp(options_.short_step_limit, 2, 125)};
}

std::unique_ptr<Kernels> BuildContext::kernels(Scoring scoring) const {
  return make_kernels(instructions_, variant_, scoring);
}

std::shared_ptr<const Axis> BuildContext::axis(Force force) {
  return workspace_.get<Axis>(
      {Workspace::Kind::axis, {{force, {}}}}, [&] { return std::make_shared<Axis>(variant_, force); },
      static_cast<std::size_t>(2 * axis_bytes(variant_, force)));
}

std::shared_ptr<const Axis> BuildContext::crowned_axis(Force force) {
  return force.men > 0 && variant_.has_kings() ? axis(force.crowned()) : nullptr;
}

std::shared_ptr<const KingMoves> BuildContext::king_moves(int kings) {
  const Force force{.kings = kings};
  return workspace_.get<KingMoves>(
      {Workspace::Kind::king_moves, {{force, {}}}}, [&] { return std::make_shared<KingMoves>(variant_, *axis(force)); },
      static_cast<std::size_t>(KingMoves::memory_bytes(variant_, kings)));
}

void BuildContext::check_stop() const {
  if (abandoned_ || options_.stop.stop_requested()) {
    throw Cancelled("the build was stopped; running it again carries on");
  }
}

}  // namespace crownhead
