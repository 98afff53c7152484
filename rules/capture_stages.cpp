#include "rules/capture_stages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "platform/text.hpp"

namespace crownhead::capturing {

bool Stages::contains(const Stage& stage) const { return size_ > 0 && !places_[place_of(stage)].captured.empty(); }

bool Stages::insert(const Stage& stage) {
  if (contains(stage)) return false;
  if (size_ == max_capture_stages) {
    throw LimitExceeded(fmt::format("a position has more than {} ways to begin a capture, which is too many to follow",
                                    count_text(max_capture_stages)));
  }
  if (++size_ > places_.size() / 2) {
    const std::size_t places = std::max<std::size_t>(2 * places_.size(), 256);
    for (const Stage& old : std::exchange(places_, std::vector<Stage>(places))) {
      if (!old.captured.empty()) places_[place_of(old)] = old;
    }
  }
  places_[place_of(stage)] = stage;
  return true;
}

/// Where the stage is, or the free place where it belongs.
std::size_t Stages::place_of(const Stage& stage) const {
  const std::uint64_t rest =
      std::uint64_t{stage.order} << 32 | stage.from.index << 16 | stage.at.index << 8 | (stage.barred ^ stage.mark);
  std::uint64_t hash = 0;
  for (const std::uint64_t word : {stage.captured.low(), stage.captured.high(), rest}) {
    hash = (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15;
  }
  std::size_t place = hash >> std::countl_zero(std::uint64_t{places_.size() - 1});
  while (!places_[place].captured.empty() && places_[place] != stage) place = (place + 1) & (places_.size() - 1);
  return place;
}

}  // namespace crownhead::capturing
