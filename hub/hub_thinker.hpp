#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "crownhead/search/search.hpp"
#include "hub/hub_game.hpp"
#include "hub/hub_line.hpp"
#include "platform/thread.hpp"

namespace crownhead::hub {

/// What `level` lines allow one move.
struct Level {
  std::optional<int> depth;
  std::optional<std::uint64_t> nodes;
  std::optional<double> seconds = 1;

  /// Throws InvalidInput.
  [[nodiscard]] static Level of(const Arguments& arguments);
  [[nodiscard]] bool infinite() const { return !depth && !nodes && !seconds; }
};

enum class Go : std::uint8_t { think, ponder, analyze };

/// Answers one `go` in the background, with exactly one `done`. The destructor stops it and waits for that.
class Thinker {
 public:
  /// Throws as Game::state() does.
  Thinker(Searcher& searcher, Writer& writer, Game game, Level level, Go go, Writer::Duration line_gap);
  Thinker(const Thinker&) = delete;
  Thinker& operator=(const Thinker&) = delete;
  ~Thinker() { stop(); }

  void stop();
  /// The expected move was played: from now on the level's time runs.
  void ponder_hit();
  /// Gives a search that will end by itself up to this long to do so.
  void wait(Writer::Duration patience);

 private:
  void think();
  [[nodiscard]] SearchResult search();
  [[nodiscard]] std::string info_line(const SearchResult& result) const;
  /// The level's time, less what sending the answer takes.
  [[nodiscard]] std::optional<double> seconds() const;

  Searcher& searcher_;
  Writer& writer_;
  const Game game_;
  const GameState state_;
  const Level level_;
  const Go go_;
  const Writer::Duration gap_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool held_;  ///< `done` must wait for `stop` or `ponder-hit`
  bool done_ = false;
  StopSource stop_;
  Thread thread_;
  std::optional<Thread> timer_;
};

}  // namespace crownhead::hub
