#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "crownhead/analysis/book.hpp"

namespace crownhead {

/// A checked book as one HTML page to print: diagrams, then solutions, then corrections. For one thread.
class Booklet {
 public:
  static constexpr int max_games = 10'000;

  /// Takes the folder and the options that the judge has, and builds distances as far as those allow.
  Booklet(std::filesystem::path folder, BookOptions options);
  Booklet(const Booklet&) = delete;
  Booklet& operator=(const Booklet&) = delete;
  ~Booklet();

  /// A problem is shown where it starts, and a whole game before its first mistake, if it has one.
  /// Throws LimitExceeded beyond max_games, and StorageError for a damaged table or a failed build.
  void add(const PdnGame& game, const GameReport& report);

  /// A whole document, which loads nothing else and runs no script.
  [[nodiscard]] std::string html(std::string_view title) const;

 private:
  class Solver;

  void add_problem(const PdnGame& game, const GameReport& report, const Position& position, bool corrected);
  bool add_corrections(const PdnGame& game, const GameReport& report);

  std::filesystem::path folder_;
  BookOptions options_;
  std::map<std::string, std::unique_ptr<Solver>> solvers_;
  int games_ = 0;
  int solved_ = 0;
  int corrected_ = 0;
  std::string diagrams_;
  std::string solutions_;
  std::string corrections_;
};

}  // namespace crownhead
