#pragma once

#include "compression/learned/model.hpp"
#include "probe/open_table.hpp"

namespace crownhead {

/// A table that is probed as it lies: the cache holds pages of the file, and a look-up decodes a few dozen bytes.
/// Only where a thread keeps coming back, as in a scan, is a page of values decoded and kept.
/// A compact table's model is read when a look-up first needs it, and stays beside the cache.
class PagedTable final : public OpenTable {
 public:
  PagedTable(TableStore& store, const File& file, TableFile contents);

  void prefetch(TableCell cell, bool deeper) const override;
  [[nodiscard]] std::uint64_t pages_to_preload() const override;
  void preload(Visit& visit) const override;

 private:
  struct Stream;

  [[nodiscard]] std::optional<Code> look_up_place(const Position& position, const Place& place,
                                                  Visit& visit) const override;
  [[nodiscard]] std::optional<Code> decode_outcome_page(const Stream& block, BlockEntry entry,
                                                        const Place& place) const;
  [[nodiscard]] std::optional<Code> distance_in(const Stream& block, const Place& place) const;

  [[nodiscard]] std::optional<Code> learned_value(const Stream& block, BlockEntry entry, const Position& position,
                                                  BlockCell cell) const;
  /// Null if the file has none.
  const Model* load_model(Visit& visit) const;

  /// Copies words of the stream that are not all in one page of the cache. False if the visit may not read.
  [[nodiscard]] bool load_words(std::uint64_t first, std::span<std::uint64_t> words, Visit& visit) const;

  PageKey first_page_;
  std::uint64_t stream_size_;
  mutable std::mutex loading_model_;
  mutable std::optional<Model> model_;
  mutable std::atomic<bool> has_model_ = false;
};

}  // namespace crownhead
