#include "compression/packed/run_codec.hpp"

#include <algorithm>
#include <array>

#include "compression/bit_moves.hpp"
#include "compression/zstd.hpp"

namespace crownhead {
namespace {

/// A run's token is twice its length less one, plus a bit that picks the next value. Longer runs go on in a varint.
constexpr std::size_t longest_short_run = 127;

}  // namespace

void unpack_outcomes(const PackedOutcomes& packed, StoredCells stored, BlockValues& values) {
  for (std::size_t word = 0, done = 0; word < stored.size(); done += count_bits(stored[word++])) {
    const auto spread = [&](const std::vector<std::uint64_t>& bits) {
      const std::uint64_t next = bits_from(bits.data(), done);
      return next == 0 || ~next == 0 ? next & stored[word] : deposit_bits(next, stored[word]);
    };
    values.outcomes[word] = {spread(packed.wins), spread(packed.losses)};
  }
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
