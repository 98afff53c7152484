#include "compression/tally.hpp"

#include <limits>
#include <numeric>

namespace crownhead {

void Tally::add(Code code, std::uint64_t positions) {
  if (positions == 0) return;
  if (code.number >= counts_.size()) counts_.resize(code.number + 1);
  counts_[code.number] += positions;
}

void Tally::offer(Longest candidate) {
  std::optional<Longest>& best = longest_[candidate.code.outcome() == Outcome::win ? 1 : 0];
  if (!best || candidate.code > best->code || (candidate.code == best->code && candidate.cell < best->cell)) {
    best = candidate;
  }
}

void Tally::merge(const Tally& other) {
  for (std::size_t code = 0; code < other.counts_.size(); ++code) {
    add({static_cast<std::uint16_t>(code)}, other.counts_[code]);
  }
  for (const std::optional<Longest>& longest : other.longest_) {
    if (longest) offer(*longest);
  }
}

std::uint64_t Tally::count(Outcome outcome) const {
  std::uint64_t sum = 0;
  for (std::size_t code = 0; code < counts_.size(); ++code) {
    if (Code{static_cast<std::uint16_t>(code)}.outcome() == outcome) sum += counts_[code];
  }
  return sum;
}

std::uint64_t Tally::total() const { return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0}); }

void Tally::write(Bytes& bytes) const {
  append_varint(bytes, counts_.size());
  for (const std::uint64_t count : counts_) append_varint(bytes, count);
  for (const std::optional<Longest>& longest : longest_) {
    append_varint(bytes, longest ? longest->code.number : 0);
    if (!longest) continue;
    append_varint(bytes, longest->cell.row);
    append_varint(bytes, longest->cell.column);
  }
}

Tally Tally::read(ByteReader& reader) {
  Tally tally;
  const std::uint64_t codes = reader.read_varint();
  if (codes > std::numeric_limits<std::uint16_t>::max()) throw MalformedBytes();
  for (std::uint64_t code = 0; code < codes; ++code)
    tally.add({static_cast<std::uint16_t>(code)}, reader.read_varint());
  for (std::size_t side = 0; side < tally.longest_.size(); ++side) {
    const std::uint64_t code = reader.read_varint();
    if (code == 0) continue;
    if (code >= codes) throw MalformedBytes();
    tally.offer({{static_cast<std::uint16_t>(code)}, {reader.read_varint(), reader.read_varint()}});
  }
  return tally;
}

}  // namespace crownhead
