#pragma once

#include <vector>

#include "compression/block.hpp"
#include "compression/ruled_file.hpp"

namespace crownhead {

/// What a journal holds of one block under draw rules: its planes of both files, as those will have them.
struct RuledBlock {
  struct Plane {
    Metric metric;
    int number;
    Bytes frame;
  };

  Need most;  ///< no need in the block exceeds it
  std::vector<Plane> planes;

  /// Those of one metric must come in order.
  void add(Metric metric, int number, ByteSpan bytes) {
    if (Bytes frame = ruled_frame(bytes); !frame.empty()) planes.push_back({metric, number, std::move(frame)});
  }

  [[nodiscard]] EncodedBlock encoded() const {
    const auto both = static_cast<std::uint16_t>(most.ending << 8 | most.quiet);
    if (planes.empty()) return {{both}, {}};
    EncodedBlock block;
    append(block.bytes, both);
    for (const auto& [metric, number, frame] : planes) {
      append(block.bytes, metric);
      append_varint(block.bytes, number);
      append_varint(block.bytes, frame.size());
      append_bytes(block.bytes, frame);
    }
    return block;
  }

  [[nodiscard]] static RuledBlock of(const EncodedBlock& encoded) {
    ByteReader reader(encoded.bytes);
    const std::uint16_t both = encoded.bytes.empty() ? encoded.uniform.number : reader.read<std::uint16_t>();
    RuledBlock block{{both >> 8, both & 255}};
    while (!reader.rest().empty()) {
      const auto metric = reader.read<Metric>();
      const auto number = static_cast<int>(reader.read_varint());
      const ByteSpan frame = reader.take(reader.read_varint());
      block.planes.push_back({metric, number, {frame.begin(), frame.end()}});
    }
    return block;
  }
};

}  // namespace crownhead
