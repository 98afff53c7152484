#pragma once

#include <optional>

#include "compression/learned/bit_store.hpp"
#include "compression/learned/questions.hpp"

// A *learned* block holds only which of the model's guesses are wrong, and any one can be looked up alone.
//
// Its cells are spread over segments by a hash. A segment has two bit stores. In the *filter*, a wrong guess of level n
// has n bits, all set. Right guesses take no room there, and one in 2^n passes by chance. The *verdicts* have a bit for
// each guess that passes. So a wrong guess costs about what the model's odds say that it must (Hermann, Lehmann,
// Vinciguerra and Walzer, "Learned Static Function Data Structures", 2025).

namespace crownhead {

/// The first two bytes of a learned block. No other block has their top bit set.
struct LearnedLayout {
  static constexpr unsigned most_segments = 256;
  static constexpr int max_unit_shift = 3;

  std::uint16_t note;

  [[nodiscard]] static constexpr LearnedLayout of(unsigned segments, unsigned sure_level, int unit_shift) {
    return {static_cast<std::uint16_t>(1U << 15 | unit_shift << 13 | sure_level << 8 | (segments - 1))};
  }
  [[nodiscard]] constexpr bool is_learned() const { return note >> 15 != 0; }
  /// No guess of this level or a higher one is wrong.
  [[nodiscard]] constexpr unsigned sure_level() const { return note >> 8 & 31; }
  [[nodiscard]] constexpr Segments segments() const { return {sizeof(note), (note & 255U) + 1, note >> 13 & 3}; }
  [[nodiscard]] constexpr unsigned segment_of(std::uint32_t cell) const {
    return (cell * 0x9E3779B1 >> 16) * segments().count >> 16;
  }
};

[[nodiscard]] inline bool is_learned(const EncodedBlock& block) {
  return block.bytes.size() >= sizeof(LearnedLayout) && ByteReader(block.bytes).read<LearnedLayout>().is_learned();
}

/// One question about one cell of a block, and how sure the model is of its answer.
struct Guess {
  /// The encoder's note on a guess that is wrong.
  static constexpr std::uint32_t wrong_mark = 1U << 31;

  std::uint32_t number;

  [[nodiscard]] static constexpr Guess at(std::uint32_t cell, const Question& question) {
    return {(cell * Question::most_rounds + question.round) * 32 + question.level()};
  }
  [[nodiscard]] constexpr std::uint32_t cell() const { return (number & ~wrong_mark) / 32 / Question::most_rounds; }
  [[nodiscard]] constexpr unsigned level() const { return number % 32; }
  [[nodiscard]] constexpr bool is_marked() const { return number >= wrong_mark; }
  /// Keys below the level are the filter's, and the next is that of the verdict.
  [[nodiscard]] constexpr std::uint32_t key(unsigned nth) const { return (number & ~wrong_mark & ~31U) + nth; }
};

/// Calls `take(guess)` for those that pass `filter_of(guess)`, and spoils the list. It tests one bit of all guesses at
/// a time, because a branch on each would be as hard to foresee as a coin's toss.
template <class FilterOf, class Take>
[[gnu::always_inline]] inline void sift(std::span<Guess> guesses, FilterOf filter_of, Take take) {
  for (unsigned nth = 0; !guesses.empty(); ++nth) {
    std::size_t kept = 0;
    for (const Guess guess : guesses) {
      if (guess.level() == nth) [[unlikely]] {
        take(guess);
        continue;
      }
      guesses[kept] = guess;
      kept += filter_of(guess)[guess.key(nth)] ? 1 : 0;
    }
    guesses = guesses.first(kept);
  }
}

/// One segment of a learned block.
struct Corrections {
  /// Eight more bytes must be readable. Throws MalformedBytes.
  Corrections(ByteSpan segment, LearnedLayout layout) : filter(segment.first(0)), verdicts(segment.first(0)) {
    if (segment.empty()) return;
    ByteReader reader(segment);
    filter = BitStore(reader.take(std::size_t{reader.read<std::uint8_t>()} << layout.segments().shift));
    verdicts = BitStore(reader.rest());
  }

  BitStore filter;
  BitStore verdicts;
};

/// Calls `take(guess, is_wrong)` for each wrong guess, and for some of the others. None may be of the sure level.
template <class CorrectionsOf, class Take>
[[gnu::always_inline]] inline void judge(std::span<Guess> guesses, CorrectionsOf corrections_of, Take take) {
  sift(
      guesses, [&](Guess guess) -> const BitStore& { return corrections_of(guess).filter; },
      [&](Guess guess) { take(guess, corrections_of(guess).verdicts[guess.key(guess.level())]); });
}

/// The true answer to a question about a stored cell. `corrections_of` is not called if the model is sure.
template <class CorrectionsOf>
[[nodiscard, gnu::always_inline]] inline bool true_answer(const Question& question, LearnedLayout layout,
                                                          std::uint32_t cell, CorrectionsOf corrections_of) {
  bool answer = question.guess();
  if (question.level() >= layout.sure_level()) return answer;
  Guess guess = Guess::at(cell, question);
  judge({&guess, 1}, corrections_of, [&](Guess, bool is_wrong) { answer = answer != is_wrong; });
  return answer;
}

/// A stored cell's value, read in place; nothing if the source will not give the bytes. Throws MalformedBytes.
template <BlockSource Source>
[[nodiscard]] std::optional<Code> learned_value_at(const Source& source, Subject subject, const Forecast& forecast,
                                                   LearnedLayout layout, std::uint32_t cell) {
  Segments::Buffer buffer;
  std::optional<Corrections> fetched;
  bool refused = false;
  const auto corrections_of = [&](Guess) -> const Corrections& {
    if (!fetched) {
      const ByteSpan segment = layout.segments().fetch(source, layout.segment_of(cell), buffer);
      refused = segment.data() == nullptr;
      fetched.emplace(refused ? bytes_of(buffer).first(0) : segment, layout);
    }
    return *fetched;
  };
  const Code code = value_by_questions(
      subject, forecast, [&](const Question& question) { return true_answer(question, layout, cell, corrections_of); });
  return refused ? std::nullopt : std::optional(code);
}

/// Nothing if the model does so badly that no block could hold its mistakes.
[[nodiscard]] std::optional<EncodedBlock> encode_learned_block(const Model& model, const BlockValues& values,
                                                               const BlockPlace& place);

/// Throws MalformedBytes.
[[nodiscard]] BlockValues decode_learned_block(const Model& model, const EncodedBlock& block, const BlockPlace& place);

}  // namespace crownhead
