#pragma once

#include <optional>

#include "compression/bytes.hpp"
#include "platform/file.hpp"

// The search's files are runs of bytes, each followed by its checksum.

namespace crownhead::searching {

[[nodiscard]] constexpr std::uint64_t sealed_size(std::size_t size) { return size + sizeof(std::uint64_t); }

/// Returns where the next run begins.
inline std::uint64_t write_sealed(const File& file, std::uint64_t offset, Bytes bytes) {
  append(bytes, checksum(bytes));
  file.write(offset, bytes);
  return offset + bytes.size();
}

/// Nothing if the run is cut short or damaged.
[[nodiscard]] inline std::optional<Bytes> read_sealed(const File& file, std::uint64_t offset, std::size_t size) {
  Bytes bytes = file.read(offset, sealed_size(size));
  const ByteSpan all(bytes);
  if (all.size() != sealed_size(size) ||
      ByteReader(all.subspan(size)).read<std::uint64_t>() != checksum(all.first(size)))
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

}  // namespace crownhead::searching
