#pragma once

#include <initializer_list>

#include "compression/bytes.hpp"

namespace crownhead {

/// Appends one zstd frame that holds the parts one after another. Each part gets entropy tables of its own.
void append_compressed(Bytes& out, std::initializer_list<ByteSpan> parts, int level);

/// The contents of one frame. Throws MalformedBytes if it is none, or holds more than `max_size` bytes.
[[nodiscard]] Bytes decompress(ByteSpan frame, std::size_t max_size);

}  // namespace crownhead
