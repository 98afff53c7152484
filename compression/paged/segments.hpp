#pragma once

#include <array>
#include <cstring>
#include <span>

#include "compression/bytes.hpp"

// A block is cut into short *segments*, of which a probe decodes one. They follow a row of *marks*, each of which tells
// where 14 of them are: two bytes for the start of the first, and a byte for each size, all in units of 2^shift bytes.

namespace crownhead {

/// Bytes are fetched a word at a time, and decoders read a little past their end.
[[nodiscard]] constexpr std::size_t words_to_fetch(std::size_t bytes) { return bytes / 8 + 4; }

/// Where a block's bytes come from. `fetch(offset, size, buffer)` copies them into a buffer of words_to_fetch(size)
/// and returns where they begin there, or null if it would have to read a file and may not. It throws MalformedBytes
/// for bytes that do not exist.
template <class T>
concept BlockSource = requires(const T& source, std::uint64_t* buffer) {
  { source.fetch(std::uint64_t{}, std::size_t{}, buffer) } -> std::same_as<std::uint8_t*>;
};

/// A block that is all in memory.
struct WholeBlock {
  ByteSpan bytes;

  [[nodiscard]] std::uint8_t* fetch(std::uint64_t offset, std::size_t size, std::uint64_t* buffer) const {
    if (offset + size > bytes.size()) throw MalformedBytes();
    return static_cast<std::uint8_t*>(std::memcpy(buffer, bytes.data() + offset, size));
  }
};

template <Packed T>
[[nodiscard]] T load_unaligned(const std::uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

/// Where some segments lie in their block.
struct Segments {
  static constexpr unsigned per_mark = 14;
  static constexpr unsigned mark_bytes = 16;
  static constexpr int max_shift = 5;
  using Buffer = std::array<std::uint64_t, words_to_fetch(255U << max_shift)>;

  struct Extent {
    std::uint64_t offset;
    std::size_t size;
  };

  std::uint64_t first_mark;
  unsigned count;
  int shift;

  [[nodiscard]] std::uint64_t mark_of(unsigned segment) const { return first_mark + segment / per_mark * mark_bytes; }

  [[nodiscard]] Extent extent_of(unsigned segment, const std::uint8_t* mark) const {
    if (shift > max_shift) throw MalformedBytes();
    const unsigned nth = segment % per_mark;
    // A window on this keeps the sizes before the nth, which are then summed in parallel.
    static constexpr std::array<std::uint8_t, 2 * mark_bytes> earlier{255, 255, 255, 255, 255, 255, 255, 255,
                                                                      255, 255, 255, 255, 255, 255, 255, 255};
    constexpr std::uint64_t even = 0x00FF00FF00FF00FF;
    const auto half = [&](unsigned at) {
      return load_unaligned<std::uint64_t>(mark + at) & load_unaligned<std::uint64_t>(&earlier[per_mark - nth + at]);
    };
    const std::uint64_t low = half(0);
    const std::uint64_t high = half(8);
    const std::uint64_t pairs = (low & even << 16) + (low >> 8 & even << 16) + (high & even) + (high >> 8 & even);
    const std::uint64_t start = (low & 0xFFFF) + (pairs * 0x0001000100010001 >> 48);
    return {mark_of(count + per_mark - 1) + (start << shift), std::size_t{mark[2 + nth]} << shift};
  }

  /// The segment, followed by 16 zero bytes. Its data() is null if the source will not give it.
  template <BlockSource Source>
  [[nodiscard]] ByteSpan fetch(const Source& source, unsigned segment, Buffer& buffer) const {
    const std::uint8_t* const mark = source.fetch(mark_of(segment), mark_bytes, buffer.data());
    if (mark == nullptr) return {};
    const auto [offset, size] = extent_of(segment, mark);
    std::uint8_t* const bytes =
        size == 0 ? reinterpret_cast<std::uint8_t*>(buffer.data()) : source.fetch(offset, size, buffer.data());
    if (bytes == nullptr) return {};
    std::memset(bytes + size, 0, 16);
    return {bytes, size};
  }
};

/// Appends marks, and then the segments, each padded with zeros to whole units. `ends` cuts `contents` into at most 256
/// segments. Returns the shift, which is the least that will do from `shift` on.
int append_segments(Bytes& block, ByteSpan contents, std::span<const std::uint32_t> ends, int shift = 0);

}  // namespace crownhead
