#include "probe/egdb/driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "crownhead/notation/fen.hpp"

namespace crownhead::egdb {
namespace {

std::size_t bytes_of(int megabytes) {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max() >> 20;
  return std::min<std::size_t>(std::max(megabytes, 1), most) << 20;
}

std::size_t place_of(Material material) {
  const auto [mover, waiter] = material;
  return ((mover.kings * max_pieces + mover.men) * max_pieces + waiter.kings) * max_pieces + waiter.men;
}

}  // namespace

Driver::Driver(const Database& database, int pieces, int cache_megabytes, Messages messages)
    : tables_(database.folder, database.variant, {.cache_bytes = bytes_of(cache_megabytes)}),
      bitboards_(database.variant),
      metric_(database.metric),
      reach_(database.reach(std::min(pieces, max_pieces))),
      messages_(messages) {
  for (const Material material : database.materials) {
    if (material.piece_count() > reach_.pieces) continue;
    materials_.push_back(material);
    has_material_.set(place_of(material));
  }
  if (metric_ == Metric::wdl) preload(bytes_of(cache_megabytes));
  reset_statistics();
  messages_.say(fmt::format("crownhead: {} {} tables of up to {} pieces in {}{}", database.variant.name(),
                            name_of(metric_), reach_.pieces, database.folder.string(),
                            preloaded_pieces_ == 0 ? "" : fmt::format(", up to {} in memory", preloaded_pieces_)));
}

// Engines count on conditional look-ups being answered for few pieces. Unless all fits, half is left for the rest.
void Driver::preload(std::uint64_t cache_bytes) {
  std::uint64_t needed = 0;
  try {
    for (int pieces = 2; pieces <= reach_.pieces; ++pieces) {
      const std::uint64_t room = pieces == reach_.pieces ? cache_bytes : cache_bytes / 2;
      for (const Material material : materials_) {
        if (material.piece_count() != pieces) continue;
        needed += tables_.summary({material}).cached_bytes;
        if (needed > room) return;
      }
      tables_.preload(pieces);
      preloaded_pieces_ = pieces;
    }
  } catch (const LimitExceeded&) {
    return;  // the files fit, but not with the cache's own needs
  } catch (const StorageError& fault) {
    messages_.say(fault.what());  // the other tables still serve, and verify() can list the damage
  }
}

void Driver::refuse_colour(int colour) {
  throw IllegalPosition(fmt::format("no side to move: the colour is {}, not EGDB_BLACK or EGDB_WHITE", colour));
}

bool Driver::has_table(const Position& position) const {
  if (!tables_.variant().allows(position)) require_legal(tables_.variant(), position);
  return !position.has_both_sides() || has_material_[place_of(Material::of(position))];
}

int Driver::unanswered(const Position& position, bool conditional) {
  return conditional && has_table(position) ? ended(Ending::not_in_cache, not_in_cache)
                                            : ended(Ending::no_table, unavailable);
}

int Driver::distance(const Position& position) {
  constexpr int shortest_conversion = 10;
  if (!has_table(position)) return ended(Ending::no_table, no_value());
  const std::optional<Plies> plies = tables_.distance(position, metric_);
  if (!plies) {
    const bool drawn = metric_ == Metric::dtc && tables_.wdl(position) == Outcome::draw;
    return ended(drawn ? Ending::answered : Ending::no_table, no_value());
  }
  if (metric_ == Metric::dtw) return ended(Ending::answered, plies->count / 2);
  return ended(Ending::answered, plies->count < shortest_conversion ? below_shortest : (plies->count + 1) / 2 * 2);
}

int Driver::failed(const std::exception& fault) noexcept {
  // A search may meet the same fault a million times a second.
  constexpr std::size_t most_told = 20;
  const auto is_new = [&] {
    const std::scoped_lock lock(mutex_);
    return faults_told_.size() < most_told && faults_told_.insert(fault.what()).second;
  };
  std::ignore = guarded({}, false, [&] {
    if (is_new()) messages_.say(fault.what());
    return true;
  });
  return ended(Ending::fault, metric_ == Metric::dtw ? unavailable : unknown);  // 0 is a dtw
}

int Driver::verify(Messages messages, const Verdicts& words, const std::function<bool()>& stopped) const {
  std::vector<TableId> files;
  for (const Material material : materials_) {
    files.push_back({material});
    if (metric_ != Metric::wdl) files.push_back({material, metric_});
  }
  int damaged = 0;
  for (int left = static_cast<int>(files.size()); const TableId file : files) {
    if (stopped()) return damaged + left;
    try {
      tables_.check(file);
      messages.say(fmt::format("{}  {}", file_name(file), words.ok));
    } catch (const StorageError& fault) {
      messages.say(fmt::format("{}  {}: {}", file_name(file), words.failed, fault.what()));
      ++damaged;
    }
    --left;
  }
  messages.say(damaged == 0 ? std::string(words.no_errors) : fmt::format("{} {}", damaged, words.errors));
  return damaged;
}

Statistics Driver::statistics() const {
  // The tablebase's hits include those in preloaded tables.
  const std::uint64_t preloaded = counts_.of(Ending::preloaded);
  const ProbeCounters probes = tables_.counters();
  const std::uint64_t answers = preloaded + counts_.of(Ending::answered);
  const std::uint64_t without_table = counts_.of(Ending::no_table);
  return {.cache_hits = probes.hits - std::min(preloaded, probes.hits),
          .reads = probes.reads,
          .preloaded = preloaded,
          .lookups = answers + without_table + counts_.of(Ending::not_in_cache) + counts_.of(Ending::fault),
          .answers = answers,
          .without_table = without_table};
}

void Driver::reset_statistics() {
  const std::scoped_lock lock(mutex_);
  at_reset_ = statistics();
}

}  // namespace crownhead::egdb
