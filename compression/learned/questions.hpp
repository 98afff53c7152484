#pragma once

#include <algorithm>
#include <bit>

#include "compression/best_instructions.hpp"
#include "compression/learned/model.hpp"

// A cell's value is found by questions of the kind "is its *rung* at most so much?". The model guesses each answer, and
// the file tells where the guess is wrong. Encoder and decoder ask the same questions, since both come from here.

namespace crownhead {

/// The rungs of outcomes are 0, 1 and 2 for a loss, a draw and a win. Those of distances are a loss's steps, and then
/// one more for all else.
[[nodiscard]] constexpr unsigned rung_of(Code code, Subject subject) {
  if (subject != Subject::distances) return code.number ^ (code.number < 2 ? 1 : 0);
  return code.outcome() == Outcome::loss ? code.steps() : Code::max_steps + 1;
}

struct Question {
  static constexpr unsigned most_rounds = 64;
  static constexpr unsigned top_level = 30;

  unsigned round;  ///< tells a cell's questions apart
  unsigned at_most;
  std::int32_t odds;  ///< of a yes, in 256ths of a bit

  [[nodiscard]] constexpr bool guess() const { return odds > 0; }
  /// About one guess in 2^level is wrong.
  [[nodiscard]] constexpr unsigned level() const {
    return std::min(static_cast<unsigned>(odds > 0 ? odds : -odds) / 256, top_level);
  }
};

/// How likely each number of steps is: a logistic curve around the forecast, in integers.
class StepChances {
 public:
  static constexpr std::int64_t all = std::int64_t{1} << 30;

  explicit constexpr StepChances(const Forecast& forecast)
      : mean_(forecast[1]), sharpness_(power(std::clamp(forecast[2], -8 * 256, 4 * 256) + 16 * 256)) {}

  /// The share of `all` that has so many steps or fewer.
  [[nodiscard]] constexpr std::int64_t up_to(std::int64_t steps) const {
    const std::int64_t odds = (256 * steps + 128 - mean_) * sharpness_ >> 16;
    const std::int64_t against = power(30 * 256 - std::min<std::int64_t>(odds > 0 ? odds : -odds, 30 * 256));
    const std::int64_t tail = against * all / (all + against);
    return odds > 0 ? all - tail : tail;
  }
  /// Roughly the reverse of up_to(), for a share between 0 and `all`.
  [[nodiscard]] constexpr std::int64_t steps_at(std::int64_t share) const {
    return (mean_ + std::int64_t{odds_of(share, all - share)} * 65536 / sharpness_) >> 8;
  }
  [[nodiscard]] static constexpr std::int32_t odds_of(std::int64_t yes, std::int64_t no) {
    return logarithm(yes + 1) - logarithm(no + 1);
  }

 private:
  // These go in straight lines from one power of two to the next. Exponents are in 256ths.
  [[nodiscard]] static constexpr std::int64_t power(std::int64_t exponent) {
    return (256 + exponent % 256) << exponent / 256 >> 8;
  }
  [[nodiscard]] static constexpr std::int32_t logarithm(std::int64_t number) {
    const int whole = 63 - std::countl_zero(static_cast<std::uint64_t>(number));
    return 256 * (whole - 1) + static_cast<std::int32_t>(number << 8 >> whole);
  }

  std::int64_t mean_;
  std::int64_t sharpness_;  ///< the bits by which the odds grow with each step, in 65536ths
};

/// Each question halves the chances that are left, since an even one is stored without waste.
template <class Answer>
[[nodiscard]] int steps_by_questions(const Forecast& forecast, Answer answer) {
  constexpr unsigned rounds_by_chances = 32;
  const StepChances chances(forecast);
  std::int64_t low = 0;
  std::int64_t high = Code::max_steps;
  std::int64_t below = 0;
  std::int64_t through = StepChances::all;
  for (unsigned round = 1; low < high; ++round) {
    // Far from the forecast, halving the range bounds the number of questions.
    const bool by_chances = round <= rounds_by_chances && through - below > 1;
    const std::int64_t cut =
        by_chances ? std::clamp(chances.steps_at((below + through) / 2), low, high - 1) : (low + high) / 2;
    const std::int64_t share = chances.up_to(cut);
    const std::int32_t odds = by_chances ? StepChances::odds_of(share - below, through - share) : 0;
    if (answer(Question{round, static_cast<unsigned>(cut), odds})) {
      high = cut;
      through = share;
    } else {
      low = cut + 1;
      below = share;
    }
  }
  return static_cast<int>(low);
}

/// Whether the cell is lost.
[[nodiscard]] constexpr Question first_question(Subject subject, const Forecast& forecast) {
  return {0, subject == Subject::distances ? Code::max_steps : 0, forecast[0]};
}

/// A cell's value, given `answer(question)`. What the subject does not tell apart from a draw comes back as one.
template <class Answer>
[[nodiscard, gnu::always_inline]] inline Code value_by_questions(Subject subject, const Forecast& forecast,
                                                                 Answer answer) {
  const bool lost = answer(first_question(subject, forecast));
  if (subject == Subject::losses) return {static_cast<std::uint16_t>(lost)};
  if (lost) return Code::of(Outcome::loss, subject == Subject::distances ? steps_by_questions(forecast, answer) : 0);
  return subject == Subject::distances || answer(Question{1, 1, forecast[1]}) ? Code{} : Code::of(Outcome::win);
}

/// Calls `work` with the subject as a constant, and with the best instructions, for a loop over many cells.
template <class Work>
void with_subject(Subject subject, Work work) {
  with_best_instructions([&](InstructionSet) {
    if (subject == Subject::losses) return work(std::integral_constant<Subject, Subject::losses>{});
    if (subject == Subject::outcomes) return work(std::integral_constant<Subject, Subject::outcomes>{});
    work(std::integral_constant<Subject, Subject::distances>{});
  });
}

}  // namespace crownhead
