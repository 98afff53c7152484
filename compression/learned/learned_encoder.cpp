#include <cmath>
#include <numeric>

#include "compression/best_instructions.hpp"
#include "compression/learned/learned_codec.hpp"

namespace crownhead {
namespace {

/// Longer segments waste less on their sizes, but their equations take longer to solve, and a probe copies more.
constexpr double usual_segment_bytes = 208;
constexpr unsigned most_units = 255;

/// A block's guesses, with the wrong ones marked.
std::vector<Guess> guesses_about(const Model& model, const BlockValues& values, const BlockPlace& place) {
  std::vector<Guess> guesses;
  guesses.reserve(values.shape.cells());
  std::vector<Guess> of_row(values.shape.columns() * Question::most_rounds);
  model.forecast(place, [&](unsigned row, std::span<const Forecast> forecasts) {
    with_subject(model.subject(), [&](auto subject) {
      Guess* next = of_row.data();
      place.for_each_stored(row, [&](unsigned column) {
        const std::uint32_t cell = row << values.shape.column_shift | column;
        const unsigned rung = rung_of(
            subject == Subject::distances ? values.at(cell) : values.outcomes[cell / 64].at(cell % 64), subject);
        std::ignore = value_by_questions(subject, forecasts[column], [&](const Question& question) {
          const bool answer = rung <= question.at_most;
          *next++ = {Guess::at(cell, question).number + Guess::wrong_mark * (answer != question.guess())};
          return answer;
        });
      });
      guesses.insert(guesses.end(), of_row.data(), next);
    });
  });
  return guesses;
}

/// The level above that of every wrong guess, and about what the corrections will take.
std::pair<unsigned, double> sure_level_and_bytes(std::span<const Guess> guesses) {
  std::array<std::array<std::uint32_t, 32>, 2> counts{};
  for (const Guess guess : guesses) ++counts[guess.is_marked() ? 1 : 0][guess.level()];
  const auto& [right, wrong] = counts;
  int sure_level = wrong.size();
  while (sure_level > 0 && wrong[sure_level - 1] == 0) --sure_level;
  double bits = 0;
  for (int level = 0; level < sure_level; ++level)
    bits += (level + 1.0) * wrong[level] + std::ldexp(right[level], -level);
  return {sure_level, bits / 8};
}

class SegmentWriter {
 public:
  explicit SegmentWriter(int unit_shift) : unit_shift_(unit_shift) {}

  /// The wrong guesses come first. False if the segment would be too long.
  [[nodiscard]] bool add(std::span<Guess> guesses) {
    const std::size_t start = contents_.size();
    bits_.clear();
    for (const Guess guess : guesses) {
      if (!guess.is_marked()) break;
      for (unsigned nth = 0; nth < guess.level(); ++nth) bits_.push_back({guess.key(nth), true});
    }
    if (!guesses.empty() && guesses.front().is_marked()) {
      contents_.push_back(0);
      if (!append_bit_store(contents_, bits_, 0, unit_shift_, most_units << unit_shift_)) return false;
      const std::size_t filter_bytes = contents_.size() - start - 1;
      contents_[start] = static_cast<std::uint8_t>(filter_bytes >> unit_shift_);
      list_verdicts(guesses, filter_bytes);
      // The verdicts run to the end of the segment, so theirs is the size that makes up for the first byte.
      const std::size_t room = (most_units << unit_shift_) - filter_bytes;
      if (room == 0 || !append_bit_store(contents_, bits_, 1, unit_shift_, room - 1)) return false;
    }
    ends_.push_back(static_cast<std::uint32_t>(contents_.size()));
    return true;
  }

  void finish(Bytes& block) const { append_segments(block, contents_, ends_, unit_shift_); }

 private:
  void list_verdicts(std::span<Guess> guesses, std::size_t filter_bytes) {
    Bytes padded(contents_.end() - static_cast<std::ptrdiff_t>(filter_bytes), contents_.end());
    padded.resize(filter_bytes + sizeof(std::uint64_t));
    const BitStore filter(ByteSpan(padded).first(filter_bytes));
    bits_.clear();
    with_best_instructions([&](InstructionSet) {
      sift(
          guesses, [&](Guess) -> const BitStore& { return filter; },
          [&](Guess guess) { bits_.push_back({guess.key(guess.level()), guess.is_marked()}); });
    });
  }

  int unit_shift_;
  Bytes contents_;
  std::vector<std::uint32_t> ends_;
  std::vector<KeyedBit> bits_;
};

bool append_corrections(Bytes& block, std::span<const Guess> guesses, LearnedLayout layout) {
  // Each segment has a heap of wrong guesses and one of right ones. The sure ones of all segments go on a last heap.
  const unsigned last = 2 * layout.segments().count;
  const auto heap_of = [&](Guess guess) {
    const unsigned own = 2 * layout.segment_of(guess.cell()) + (guess.is_marked() ? 0 : 1);
    return std::max(own, last * (guess.level() >= layout.sure_level()));
  };
  std::vector<std::uint32_t> ends(last + 1);
  for (const Guess guess : guesses) ++ends[heap_of(guess)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  const auto sorted = std::make_unique_for_overwrite<Guess[]>(guesses.size());
  for (const Guess guess : guesses) sorted[ends[heap_of(guess)]++] = guess;

  SegmentWriter writer(layout.segments().shift);
  for (std::uint32_t heap = 1, begin = 0; heap < last; begin = ends[heap], heap += 2) {
    if (!writer.add({sorted.get() + begin, sorted.get() + ends[heap]})) return false;
  }
  writer.finish(block);
  return true;
}

}  // namespace

std::optional<EncodedBlock> encode_learned_block(const Model& model, const BlockValues& values,
                                                 const BlockPlace& place) {
  const std::vector<Guess> guesses = guesses_about(model, values, place);
  const auto [sure_level, bytes] = sure_level_and_bytes(guesses);
  const double segments = std::clamp<double>(std::ceil(bytes / usual_segment_bytes), 1, LearnedLayout::most_segments);
  for (int unit_shift = 0; unit_shift <= LearnedLayout::max_unit_shift; ++unit_shift) {
    if (bytes / segments > 0.9 * (most_units << unit_shift)) continue;
    const LearnedLayout layout = LearnedLayout::of(static_cast<unsigned>(segments), sure_level, unit_shift);
    EncodedBlock block;
    append(block.bytes, layout);
    if (sure_level == 0 || append_corrections(block.bytes, guesses, layout)) return block;
  }
  return std::nullopt;
}

}  // namespace crownhead
