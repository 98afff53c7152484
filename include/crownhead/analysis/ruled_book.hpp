#pragma once

#include "crownhead/analysis/book.hpp"

namespace crownhead {

/// A BookJudge under draw rules, whose counts come from the FEN and the moves. It searches only a problem's start,
/// and names no duals. For one thread.
class RuledBookJudge {
 public:
  /// `set` is what --draw-rules takes. A game for which it has no counts is unknown.
  RuledBookJudge(std::filesystem::path folder, Variant variant, std::string set, BookOptions options = {});
  RuledBookJudge(const RuledBookJudge&) = delete;
  RuledBookJudge& operator=(const RuledBookJudge&) = delete;
  ~RuledBookJudge();

  /// Throws as BookJudge::judge does.
  [[nodiscard]] GameReport judge(const PdnGame& game);

 private:
  class Tables;
  class Examination;

  std::filesystem::path folder_;
  std::string set_;
  BookOptions options_;
  BookJudge reader_;  ///< finds each game's variant, start, claim and faults
  std::map<std::string, std::unique_ptr<Tables>> tables_;
};

}  // namespace crownhead
