#pragma once

#include "compression/learned/network.hpp"
#include "rules/capture_test.hpp"

namespace crownhead::searching {

/// What lies ahead of the side to move. The first four are the work to prove something, in doublings: up to `hard` if
/// it is so, and `hopeless` if it is not. A guess lies between the two as far as there is doubt.
struct Prospects {
  static constexpr float hard = 20;
  static constexpr float hopeless = 40;

  float win;
  float no_win;
  float no_loss;
  float loss;
  float points;  ///< 1 for a win and 0 for a loss, and nearer to a half the longer that takes

  [[nodiscard]] static constexpr Prospects of(Outcome outcome) {
    const auto unless = [](bool is_so) { return is_so ? 0 : hopeless; };
    return {unless(outcome == Outcome::win), unless(outcome != Outcome::win), unless(outcome != Outcome::loss),
            unless(outcome == Outcome::loss), static_cast<float>(1 + static_cast<int>(outcome)) / 2};
  }
};

/// Guesses at positions beyond the tables, from what it has learned by playing into them. It only steers: no proof
/// rests on it. Many threads may ask at once, while none has it study.
class LearnedEvaluation {
 public:
  /// Knows nothing yet.
  explicit LearnedEvaluation(const Variant& variant);
  LearnedEvaluation(const LearnedEvaluation&) = delete;
  LearnedEvaluation& operator=(const LearnedEvaluation&) = delete;
  ~LearnedEvaluation() = default;

  // These are for a position without a forced capture.

  [[nodiscard]] Prospects prospects(const Position& position) const;
  /// For the side to move, in about hundredths of a man, and within 2,400.
  [[nodiscard]] int score(const Position& position) const;
  void study(const Position& position, const Prospects& better, float rate);

  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const CaptureTest& capture_test() const { return can_capture_; }
  [[nodiscard]] Network& network() { return network_; }
  [[nodiscard]] const Network& network() const { return network_; }

 private:
  class Rows;

  [[nodiscard]] Network::Values odds(const Position& position) const;

  Variant variant_;
  CaptureTest can_capture_;
  ModelRows features_;
  Network network_;
};

}  // namespace crownhead::searching
