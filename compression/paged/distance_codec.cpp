#include "compression/paged/distance_codec.hpp"

#include <algorithm>
#include <numeric>

#include "compression/best_instructions.hpp"

namespace crownhead {
namespace {

/// A block with fewer numbers would not repay a table for each context.
constexpr std::size_t min_numbers_for_contexts = 4000;
constexpr unsigned nothing_above = DistanceHead::context_count - 1;
constexpr std::int16_t no_number = -1;

/// The coder's state stays from this up to 256 times it.
constexpr std::uint32_t lowest_state = 1U << 16;

/// A miss is folded to 0, 1, 2, ... for 0, -1, +1, .... A symbol stands for those from its first on, told apart by
/// extra bits. The last symbol is followed by the number itself, in two bytes.
constexpr unsigned escape = 15;
constexpr std::array<std::uint8_t, 16> first_folded{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 15, 23, 39, 71, 135};
constexpr std::array<std::uint8_t, 16> extra_bits{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 8};
constexpr unsigned first_with_extra_bits = 9;
constexpr auto symbol_of_folded = [] {
  std::array<std::uint8_t, first_folded[escape] + 1> symbols{};
  for (std::uint8_t symbol = 0; symbol <= escape; ++symbol) {
    std::fill(symbols.begin() + first_folded[symbol], symbols.end(), symbol);
  }
  return symbols;
}();

// These work in 16 bits and without branches, so that the encoder's loop is compiled to vectors.
using Short = std::int16_t;

constexpr Short lesser(Short a, Short b) { return a < b ? a : b; }
constexpr Short greater(Short a, Short b) { return a > b ? a : b; }
constexpr Short within(Short number, Short low, Short high) { return lesser(greater(number, low), high); }
/// `otherwise` if `test` is no_number.
constexpr Short unless_missing(Short test, Short value, Short otherwise) {
  return static_cast<Short>(value ^ ((value ^ otherwise) & test >> 15));
}

struct Prediction {
  Short steps;
  Short context;
};

/// From the number before, the latest one in this column, and the one that was above the number before. The median
/// of three follows an edge where there is one, and a slope elsewhere.
[[gnu::always_inline]] inline Prediction predict(Short left, Short above, Short corner) {
  const Short median = left + above - within(corner, lesser(left, above), greater(left, above));
  const Short context = 5 * within(left - corner, -2, 2) + within(above - corner, -2, 2) + 12;
  return {unless_missing(above, median, left), unless_missing(above, context, nothing_above)};
}

/// A block's numbers, ribbon after ribbon, with what predicts them.
struct Numbers {
  explicit Numbers(std::size_t most)
      : steps(std::make_unique_for_overwrite<Short[]>(most)),
        folded(std::make_unique_for_overwrite<std::uint8_t[]>(most)),
        contexts(std::make_unique_for_overwrite<std::uint8_t[]>(most)) {}

  std::unique_ptr<Short[]> steps;
  std::unique_ptr<std::uint8_t[]> folded;  ///< at most that of an escape
  std::unique_ptr<std::uint8_t[]> contexts;
  std::vector<std::uint32_t> ends;
};

/// Lists the numbers of a ribbon's rows, each with the latest one in its column. May write a row's worth more.
class RowLister {
 public:
  RowLister() { latest_.fill(no_number); }

  void list(const std::uint16_t* steps, std::uint64_t cells, Short* own, Short* above, InstructionSet /*any*/) {
    for (; cells != 0; cells &= cells - 1) {
      const int column = std::countr_zero(cells);
      *above++ = latest_[column];
      *own++ = latest_[column] = static_cast<Short>(steps[column]);
    }
  }

#ifdef CROWNHEAD_X86_CODECS
  [[CROWNHEAD_AVX512_CODEC]] void list(const std::uint16_t* steps, std::uint64_t cells, Short* own, Short* above,
                                       CompiledFor<InstructionSet::avx512> /*set*/) {
    for (const int first : {0, 32}) {
      const auto half = static_cast<__mmask32>(cells >> first);
      const __m512i latest = _mm512_loadu_si512(&latest_[first]);
      const __m512i now = _mm512_mask_loadu_epi16(latest, half, steps + first);
      _mm512_storeu_si512(&latest_[first], now);
      _mm512_storeu_si512(above, _mm512_maskz_compress_epi16(half, latest));
      _mm512_storeu_si512(own, _mm512_maskz_compress_epi16(half, now));
      above += std::popcount(half);
      own += std::popcount(half);
    }
  }
#endif

 private:
  std::array<Short, 64> latest_;
};

void add_ribbon(const BlockValues& values, std::size_t first_word, Short usual, Numbers& numbers, auto set) {
  // Both begin with a made-up number, the left and the corner of the first.
  std::array<Short, 64 * ribbon_rows + 1> own;
  std::array<Short, 64 * ribbon_rows + 1> above;
  own[0] = above[0] = usual;
  RowLister lister;
  std::size_t count = 0;
  for (std::size_t row = 0, word = first_word; row < ribbon_rows; ++row, word += values.shape.words_across()) {
    const std::uint64_t cells = values.outcomes[word].decided();
    lister.list(&values.steps[64 * word], cells, &own[count + 1], &above[count + 1], set);
    count += std::popcount(cells);
  }
  const std::size_t first = numbers.ends.empty() ? 0 : numbers.ends.back();
  std::uint8_t* __restrict const folded = &numbers.folded[first];
  std::uint8_t* __restrict const contexts = &numbers.contexts[first];
  for (std::size_t nth = 0; nth < count; ++nth) {
    const Prediction guess = predict(own[nth], above[nth + 1], unless_missing(above[nth], above[nth], own[nth]));
    const Short miss = within(own[nth + 1] - guess.steps, -128, 127);
    folded[nth] = static_cast<std::uint8_t>(lesser(miss * 2 ^ miss >> 15, first_folded[escape]));
    contexts[nth] = static_cast<std::uint8_t>(guess.context);
  }
  std::copy_n(&own[1], count, &numbers.steps[first]);
  numbers.ends.push_back(static_cast<std::uint32_t>(first + count));
}

/// Shares out the slots. A symbol that occurs gets one at least, and so does the first.
SlotEnds share_slots(const std::array<std::uint32_t, 16>& counts) {
  const std::uint64_t total = std::max(std::accumulate(counts.begin(), counts.end(), 0U), 1U);
  std::array<int, 16> slots{};
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] == 0 && symbol != 0) continue;
    slots[symbol] = std::max(static_cast<int>((std::uint64_t{counts[symbol]} * 256 + total / 2) / total), 1);
  }
  *std::ranges::max_element(slots) += 256 - std::accumulate(slots.begin(), slots.end(), 0);
  SlotEnds ends{};
  for (int symbol = 0, end = -1; symbol < 16; ++symbol) ends[symbol] = static_cast<std::uint8_t>(end += slots[symbol]);
  return ends;
}

void fit_model(Numbers& numbers, DistanceModel& model) {
  const std::size_t count = numbers.ends.back();
  model.head.contexts = count < min_numbers_for_contexts ? 1 : DistanceHead::context_count;
  if (model.head.contexts == 1) std::fill_n(numbers.contexts.get(), count, 0);
  // Neighbours are often alike, and would wait for each other on a single counter.
  constexpr std::size_t ways = 4;
  std::array<std::array<std::array<std::uint32_t, 16>, DistanceHead::context_count>, ways> counts{};
  for (std::size_t nth = 0; nth < count; ++nth) {
    ++counts[nth % ways][numbers.contexts[nth]][symbol_of_folded[numbers.folded[nth]]];
  }
  for (std::size_t context = 0; context < model.head.contexts; ++context) {
    for (std::size_t way = 1; way < ways; ++way) {
      for (std::size_t symbol = 0; symbol < 16; ++symbol) counts[0][context][symbol] += counts[way][context][symbol];
    }
    model.slot_ends[context] = share_slots(counts[0][context]);
  }
}

/// A symbol's slots, ready for the encoder.
struct SymbolSlots {
  std::uint32_t reciprocal;  ///< 2^32 / count, rounded up, less one
  std::uint16_t first;
  std::uint16_t count;
};

/// Writes backwards, so that the decoder can read forwards.
class RibbonWriter {
 public:
  explicit RibbonWriter(std::uint8_t* end) : out_(end) {}

  void put(SymbolSlots slots) {
    make_room(std::uint32_t{slots.count} << 16);
    const auto quotient = static_cast<std::uint32_t>(state_ * (slots.reciprocal + std::uint64_t{1}) >> 32);
    state_ += slots.first + quotient * (256 - slots.count);
  }
  void put_bits(unsigned bits, unsigned count) {
    make_room(256 * lowest_state >> count);
    state_ = state_ << count | bits;
  }
  /// Returns where the ribbon begins.
  std::uint8_t* finish() {
    for (int byte = 0; byte < 3; ++byte, state_ >>= 8) *--out_ = static_cast<std::uint8_t>(state_);
    return out_;
  }

 private:
  void make_room(std::uint32_t limit) {
    const unsigned full = state_ >= limit ? 1 : 0;
    out_[-1] = static_cast<std::uint8_t>(state_);
    out_ -= full;
    state_ >>= 8 * full;
  }

  std::uint8_t* out_;
  std::uint32_t state_ = lowest_state;
};

using SlotsByContext = std::array<std::array<SymbolSlots, 16>, DistanceHead::context_count>;

/// Codes two ribbons in turns, since each number must wait for the one before. Returns where their bytes begin.
std::array<std::uint8_t*, 2> write_two_ribbons(const Numbers& numbers, const SlotsByContext& slots,
                                               std::array<std::uint32_t, 3> bounds, std::array<std::uint8_t*, 2> ends) {
  const std::uint8_t* const folded = numbers.folded.get();
  const std::uint8_t* const contexts = numbers.contexts.get();
  const auto put = [&](RibbonWriter& writer, std::size_t nth) {
    unsigned symbol = folded[nth];
    if (symbol >= first_with_extra_bits) [[unlikely]] {
      symbol = symbol_of_folded[symbol];
      if (symbol == escape) {
        writer.put_bits(numbers.steps[nth] & 255, 8);
        writer.put_bits(numbers.steps[nth] >> 8, 8);
      } else {
        writer.put_bits(folded[nth] - first_folded[symbol], extra_bits[symbol]);
      }
    }
    writer.put(slots[contexts[nth]][symbol]);
  };
  RibbonWriter one(ends[0]);
  RibbonWriter other(ends[1]);
  std::size_t a = bounds[1];
  std::size_t b = bounds[2];
  for (const std::size_t last = a - std::min(a - bounds[0], b - a); a != last;) {
    put(one, --a);
    put(other, --b);
  }
  while (a > bounds[0]) put(one, --a);
  while (b > bounds[1]) put(other, --b);
  return {bounds[1] > bounds[0] ? one.finish() : ends[0], bounds[2] > bounds[1] ? other.finish() : ends[1]};
}

/// Codes every ribbon, and turns `numbers.ends` into where their bytes end.
Bytes write_ribbons(Numbers& numbers, const DistanceModel& model) {
  SlotsByContext slots;
  for (std::size_t context = 0; context < model.head.contexts; ++context) {
    for (unsigned symbol = 0, first = 0; symbol < 16; first = model.slot_ends[context][symbol++] + 1) {
      const unsigned count = model.slot_ends[context][symbol] + 1 - first;
      slots[context][symbol] = {0xFFFFFFFF / std::max(count, 1U), static_cast<std::uint16_t>(first),
                                static_cast<std::uint16_t>(count)};
    }
  }
  Bytes contents;
  contents.reserve(numbers.ends.back() / 2);
  std::array<std::array<std::uint8_t, 3 * 64 * ribbon_rows + 8>, 2> scratch;
  const std::array ends{std::to_address(scratch[0].end()), std::to_address(scratch[1].end())};
  std::uint32_t first = 0;
  for (std::size_t ribbon = 0; ribbon < numbers.ends.size(); ribbon += 2) {
    const std::array bounds{first, numbers.ends[ribbon], numbers.ends[ribbon + 1]};
    const auto begins =
        with_best_instructions([&](InstructionSet) { return write_two_ribbons(numbers, slots, bounds, ends); });
    for (const int nth : {0, 1}) {
      contents.insert(contents.end(), begins[nth], ends[nth]);
      numbers.ends[ribbon + nth] = static_cast<std::uint32_t>(contents.size());
    }
    first = bounds[2];
  }
  return contents;
}

class RibbonReader {
 public:
  explicit RibbonReader(ByteSpan ribbon)
      : bytes_(ribbon), state_(__builtin_bswap32(load_unaligned<std::uint32_t>(ribbon.data())) >> 8) {}

  unsigned take(const SlotEnds& ends) {
    using Vector = std::uint8_t __attribute__((vector_size(16)));
    const auto slot = static_cast<std::uint8_t>(state_);
    const auto reached = std::bit_cast<std::array<std::uint64_t, 2>>(std::bit_cast<Vector>(ends) >= slot);
    const unsigned early = std::countr_zero(reached[0] | std::uint64_t{1} << 63);
    const unsigned late = 64 + std::countr_zero(reached[1] | std::uint64_t{1} << 63);
    const unsigned symbol = (reached[0] != 0 ? early : late) / 8;
    const unsigned first = static_cast<std::uint8_t>(ends[(symbol + 15) % 16] + 1);
    refill((state_ >> 8) * (ends[symbol] + 1 - first) + slot - first);
    return symbol;
  }
  unsigned take_bits(unsigned count) {
    const unsigned bits = state_ & ((1U << count) - 1);
    refill(state_ >> count);
    return bits;
  }
  void check_bounds() const {
    if (next_ > bytes_.size()) throw MalformedBytes();
  }

 private:
  void refill(std::uint32_t state) {
    const unsigned low = state < lowest_state ? 1 : 0;
    state_ = state << 8 * low | (bytes_.data()[std::min(next_, bytes_.size())] & -low);
    next_ += low;
  }

  ByteSpan bytes_;
  std::size_t next_ = 3;
  std::uint32_t state_;
};

}  // namespace

EncodedBlock encode_distances(const BlockValues& values, StoredCells stored) {
  const std::optional<Code> outcome = uniform_outcome(values, stored);
  if (outcome == Code{}) return {};

  // The mean of the first number in each word is near enough to that of all.
  std::size_t count = 0;
  std::uint64_t sum = 0;
  std::uint64_t sampled = 0;
  for (std::size_t word = 0; word < values.outcomes.size(); ++word) {
    const std::uint64_t decided = values.outcomes[word].decided();
    if (decided == 0) continue;
    count += count_bits(decided);
    sum += values.steps[64 * word + std::countr_zero(decided)];
    ++sampled;
  }
  const auto usual = static_cast<Short>(sum / std::max<std::uint64_t>(sampled, 1));
  Numbers numbers(count + 1);
  const std::size_t across = values.shape.words_across();
  with_best_instructions([&](auto set) {
    for (std::size_t first = 0; first < values.outcomes.size(); first += ribbon_rows * across) {
      for (std::size_t word = first; word < first + across; ++word) add_ribbon(values, word, usual, numbers, set);
    }
  });
  if (outcome && std::all_of(&numbers.steps[0], &numbers.steps[count], [&](int steps) { return steps == usual; })) {
    return {Code::of(outcome->outcome(), usual), {}};
  }

  DistanceModel model{{.usual_steps = static_cast<std::uint16_t>(usual)}, {}};
  fit_model(numbers, model);
  const Bytes contents = write_ribbons(numbers, model);
  EncodedBlock block{{}, Bytes(model.size())};
  model.head.unit_shift = static_cast<std::uint8_t>(append_segments(block.bytes, contents, numbers.ends));
  model.head.outcomes = static_cast<std::uint32_t>(block.bytes.size());
  std::memcpy(block.bytes.data(), &model, model.size());
  append_outcomes(block.bytes, values, stored);
  return block;
}

void decode_ribbon(ByteSpan ribbon, const DistanceModel& model, std::span<const std::uint64_t> decided,
                   std::uint16_t* steps, std::size_t stride) {
  if (std::ranges::all_of(decided, [](std::uint64_t cells) { return cells == 0; })) return;
  RibbonReader reader(ribbon);
  std::array<Short, 64> latest;
  latest.fill(no_number);
  auto left = static_cast<Short>(model.head.usual_steps & 0x7FFF);
  Short corner = left;
  const unsigned context_mask = model.head.contexts == 1 ? 0 : ~0U;
  for (const std::uint64_t cells : decided) {
    for (std::uint64_t rest = cells; rest != 0; rest &= rest - 1) {
      const int column = std::countr_zero(rest);
      const Short above = latest[column];
      const Prediction guess = predict(left, above, corner);
      unsigned folded = reader.take(model.slot_ends[guess.context & context_mask]);
      int number = 0;
      if (folded == escape) {
        number = static_cast<int>(reader.take_bits(8) << 8);
        number |= static_cast<int>(reader.take_bits(8));
      } else {
        if (folded >= first_with_extra_bits) folded = first_folded[folded] + reader.take_bits(extra_bits[folded]);
        number = guess.steps + static_cast<int>(folded >> 1 ^ -(folded & 1));
      }
      // Malformed bytes could give any number, and the largest would make a code that overflows.
      if (static_cast<unsigned>(number) > Code::max_steps) throw MalformedBytes();
      steps[column] = latest[column] = left = static_cast<Short>(number);
      corner = unless_missing(above, above, left);
    }
    steps += stride;
  }
  reader.check_bounds();
}

}  // namespace crownhead
