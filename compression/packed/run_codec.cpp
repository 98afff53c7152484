#include "compression/packed/run_codec.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "compression/bit_moves.hpp"
#include "compression/packed/zstd.hpp"
#include "indexing/stored_cells.hpp"

namespace crownhead {
namespace {

constexpr int run_level = 1;

/// A run's token is twice its length less one, plus a bit that picks the next value. Longer runs go on in a varint.
constexpr std::size_t longest_short_run = 127;

unsigned code_at(const PackedOutcomes& outcomes, std::size_t word, int bit) {
  return (outcomes.wins[word] >> bit & 1) * 2 + (outcomes.losses[word] >> bit & 1);
}

/// Runs of draws, of losses and of wins have quite different lengths, so each kind has a stream of its own.
class RunWriter {
 public:
  explicit RunWriter(std::size_t most_runs)
      : capacity_(most_runs), tokens_(std::make_unique_for_overwrite<std::uint8_t[]>(3 * most_runs)) {}

  void add(unsigned code, std::size_t length, unsigned next) {
    const std::size_t head = std::min(length - 1, longest_short_run);
    if (head == longest_short_run) append_varint(tails_, length - 1 - head);
    const unsigned higher = next > 3 - code - next ? 1 : 0;
    tokens_[code * capacity_ + sizes_[code]++] = static_cast<std::uint8_t>(2 * head + higher);
  }

  [[nodiscard]] Bytes finish(unsigned first_code) const {
    Bytes bytes{static_cast<std::uint8_t>(first_code)};
    for (const std::size_t size : sizes_) append_varint(bytes, size);
    append_compressed(bytes, {stream(0), stream(1), stream(2), tails_}, run_level);
    bytes.shrink_to_fit();
    return bytes;
  }

 private:
  [[nodiscard]] ByteSpan stream(unsigned code) const { return {tokens_.get() + code * capacity_, sizes_[code]}; }

  std::size_t capacity_;
  std::unique_ptr<std::uint8_t[]> tokens_;
  std::array<std::size_t, 3> sizes_{};
  Bytes tails_;
};

}  // namespace

PackedOutcomes pack_outcomes(const BlockValues& values, StoredCells stored) {
  PackedOutcomes packed(count_cells(stored));
  for (std::size_t word = 0, done = 0; word < stored.size(); done += count_bits(stored[word++])) {
    append_bits(packed.wins.data(), done, extract_bits(values.outcomes[word].wins, stored[word]));
    append_bits(packed.losses.data(), done, extract_bits(values.outcomes[word].losses, stored[word]));
  }
  return packed;
}

void unpack_outcomes(const PackedOutcomes& packed, StoredCells stored, BlockValues& values) {
  for (std::size_t word = 0, done = 0; word < stored.size(); done += count_bits(stored[word++])) {
    const auto spread = [&](const std::vector<std::uint64_t>& bits) {
      const std::uint64_t next = bits_from(bits.data(), done);
      return next == 0 || ~next == 0 ? next & stored[word] : deposit_bits(next, stored[word]);
    };
    values.outcomes[word] = {spread(packed.wins), spread(packed.losses)};
  }
}

EncodedBlock encode_runs(const PackedOutcomes& outcomes) {
  if (outcomes.count == 0) return {};
  const unsigned first = code_at(outcomes, 0, 0);
  RunWriter writer(outcomes.count);
  unsigned code = first;
  std::size_t start = 0;
  for (std::size_t word = 0; 64 * word < outcomes.count; ++word) {
    const std::uint64_t wins = outcomes.wins[word];
    const std::uint64_t losses = outcomes.losses[word];
    std::uint64_t changes = (wins ^ (wins << 1 | code >> 1)) | (losses ^ (losses << 1 | (code & 1)));
    if (const std::size_t left = outcomes.count - 64 * word; left < 64) changes &= (std::uint64_t{1} << left) - 1;
    for (; changes != 0; changes &= changes - 1) {
      const int bit = std::countr_zero(changes);
      const unsigned next = (wins >> bit & 1) * 2 + (losses >> bit & 1);
      writer.add(code, 64 * word + bit - start, next);
      code = next;
      start = 64 * word + bit;
    }
  }
  if (start == 0) return {{static_cast<std::uint16_t>(first)}, {}};
  writer.add(code, outcomes.count - start, code == 0 ? 1 : 0);
  return {{}, writer.finish(first)};
}

PackedOutcomes decode_runs(const EncodedBlock& block, std::size_t count) {
  PackedOutcomes outcomes(count);
  const auto toggle = [&](std::size_t cell, std::uint64_t change) {
    outcomes.wins[cell / 64] ^= (change >> 1) << cell % 64;
    outcomes.losses[cell / 64] ^= (change & 1) << cell % 64;
  };
  ByteReader reader(block.bytes);
  unsigned code = block.bytes.empty() ? block.uniform.number : reader.read<std::uint8_t>();
  if (code > 2) throw MalformedBytes();
  toggle(0, code);
  if (!block.bytes.empty()) {
    const std::array sizes{reader.read_varint(), reader.read_varint(), reader.read_varint()};
    const Bytes contents = decompress(reader.rest(), 2 * count);
    ByteReader tails(contents);
    std::array streams{ByteReader(tails.take(sizes[0])), ByteReader(tails.take(sizes[1])),
                       ByteReader(tails.take(sizes[2]))};
    // Two bits for each code and choice: a shift is quicker than a look-up, and every run waits for it.
    constexpr unsigned next_codes = 0b01'00'10'00'10'01;
    for (std::size_t cell = 0;;) {
      const unsigned token = streams[code].read<std::uint8_t>();
      cell += token / 2 + 1;
      if (token / 2 == longest_short_run) cell += std::min<std::uint64_t>(tails.read_varint(), count);
      if (cell > count) throw MalformedBytes();
      if (cell == count) break;
      const unsigned next = next_codes >> 4 * code >> 2 * (token % 2) & 3;
      toggle(cell, code ^ next);
      code = next;
    }
  }
  toggle(count, code);
  integrate_changes(outcomes.wins);
  integrate_changes(outcomes.losses);
  return outcomes;
}

}  // namespace crownhead
