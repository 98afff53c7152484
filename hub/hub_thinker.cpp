#include "hub/hub_thinker.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace crownhead::hub {
namespace {

constexpr double max_seconds = 1e7;
constexpr double usual_moves_left = 30;
constexpr int forced_move_depth = 4;  ///< enough for a score and a move to ponder on

/// The increment comes before the move, as in Scan. A part of the clock is always kept back for delays.
double share_of_clock(double time, double increment, double moves) {
  const double left = std::max(time + increment, 0.0);
  const double moves_left = moves >= 1 ? std::min(moves, usual_moves_left) : usual_moves_left;
  return std::min((left + increment * (moves_left - 1)) / moves_left, 0.7 * left);
}

}  // namespace

Level Level::of(const Arguments& arguments) {
  const auto bounded = [&](const std::string& name, double least, double most) {
    const std::optional<double> number = arguments.number(name);
    return number ? std::optional(std::clamp(*number, least, most)) : std::nullopt;
  };
  Level level{.seconds = bounded("move-time", 0, max_seconds)};
  if (const auto depth = bounded("depth", 1, max_search_depth)) level.depth = static_cast<int>(*depth);
  if (const auto nodes = bounded("nodes", 1, 1e18)) level.nodes = static_cast<std::uint64_t>(*nodes);
  if (const auto time = bounded("time", -max_seconds, max_seconds)) {
    const double share =
        share_of_clock(*time, bounded("inc", 0, max_seconds).value_or(0), arguments.number("moves").value_or(0));
    level.seconds = std::min(share, level.seconds.value_or(share));
  }
  return level.infinite() && !arguments.has("infinite") ? Level{} : level;
}

Thinker::Thinker(Searcher& searcher, Writer& writer, Game game, Level level, Go go, Writer::Duration line_gap)
    : searcher_(searcher),
      writer_(writer),
      game_(std::move(game)),
      state_(game_.state(searcher.referee())),
      level_(level),
      go_(go),
      gap_(std::min(line_gap, Writer::Duration(level.seconds.value_or(max_seconds) / 5))),
      held_(go == Go::ponder || level.infinite()),
      thread_([this] { think(); }) {}

void Thinker::stop() {
  const std::scoped_lock lock(mutex_);
  stop_.request_stop();
  changed_.notify_all();
}

std::optional<double> Thinker::seconds() const {
  return level_.seconds ? std::optional(*level_.seconds - gap_.count()) : std::nullopt;
}

void Thinker::ponder_hit() {
  std::unique_lock lock(mutex_);
  if (!held_ || level_.infinite()) return;
  held_ = false;
  changed_.notify_all();
  if (!level_.seconds) return;
  lock.unlock();
  try {
    timer_.emplace([this] {
      std::unique_lock waiting(mutex_);
      changed_.wait_for(waiting, Writer::Duration(*seconds()), [this] { return done_; });
      stop_.request_stop();
    });
  } catch (const LimitExceeded&) {
    stop();  // nothing else would end the search
    throw;
  }
}

void Thinker::wait(Writer::Duration patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return done_ || held_; });
}

void Thinker::think() {
  std::string done = "done";
  try {
    const SearchResult result = search();
    writer_.send(info_line(result), gap_);
    if (result.move) done += field("move", game_.text_of(*result.move));
    if (result.line.size() > 1) done += field("ponder", game_.text_of(result.line[1]));
  } catch (const std::exception& fault) {
    writer_.send_error(fault.what(), gap_);
  }
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !held_ || stop_.stop_requested(); });
  writer_.send(done, gap_);
  done_ = true;
  changed_.notify_all();
}

SearchResult Thinker::search() {
  SearchLimits limits{.depth = level_.depth,
                      .seconds = go_ == Go::ponder ? std::nullopt : seconds(),
                      .nodes = level_.nodes,
                      .stop = stop_};
  // A client may play on after a count has drawn the game. It gets the move that fresh counts would call for.
  const Referee& referee = searcher_.referee();
  const GameState state = referee.drawn_by(state_) ? referee.start(state_.position, {.runs = state_.runs}) : state_;
  if (go_ == Go::think && referee.moves(state).size() == 1 && limits.seconds) limits.depth = forced_move_depth;
  limits.on_iteration = [&](const SearchResult& result) {
    // A quick search sends only its last line, and so waits for no gap before that.
    if (result.seconds >= 2 * gap_.count()) writer_.offer(info_line(result), gap_);
  };
  try {
    return searcher_.search(state, limits, game_.history());
  } catch (const StorageError& fault) {
    // A damaged table should not forfeit the game.
    writer_.send_error(fmt::format("{}; searching without tables", fault.what()), gap_);
    return Searcher(referee).search(state, limits, game_.history());
  }
}

std::string Thinker::info_line(const SearchResult& result) const {
  const double meganodes_per_second = result.seconds > 0 ? static_cast<double>(result.nodes) / result.seconds / 1e6 : 0;
  const Referee& referee = searcher_.referee();
  const bool is_drawn = referee.drawn_by(state_).has_value();
  std::string line = fmt::format("info depth={} score={:.2f} nodes={} time={:.3f} nps={:.1f} table-hits={}",
                                 result.depth, is_drawn ? 0.0 : result.score / 100.0, result.nodes, result.seconds,
                                 meganodes_per_second, result.table_hits);
  line += field("draw-rules", referee.rules().name);
  if (is_drawn || result.wdl) line += field("proved", name_of(is_drawn ? Outcome::draw : *result.wdl));
  if (result.move) line += fmt::format(" pv=\"{}\"", game_.text_of(result.line));
  return line;
}

}  // namespace crownhead::hub
