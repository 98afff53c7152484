#include "explorer/collection.hpp"

#include "crownhead/rules/catalogue.hpp"

namespace crownhead::explorer {
namespace {

/// How soon tables that another process has built are noticed.
constexpr std::chrono::seconds refresh_interval{2};

}  // namespace

bool Inquiry::is_remote(Material material) const {
  return options.is_remote && options.is_remote(table_path(tablebase.folder(), variant(), {material}));
}

Collection::Opened::Opened(Collection& collection, const Variant& variant)
    : tablebase(collection.options_.folder, variant,
                {.cache_bytes = collection.options_.cache_bytes, .max_open_files = 8}),
      on_demand(tablebase, collection.watch_.watching(collection.options_.on_demand), collection.builds_) {}

Inquiry Collection::inquiry(std::string_view variant, Clock::time_point deadline, bool may_build) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  auto found = opened_.find(variant);
  if (found == opened_.end()) {
    const Variant named = variant == options_.home.name() ? options_.home : variant_named(variant);
    if (named.name() == options_.home.name() && named.fingerprint() != options_.home.fingerprint()) {
      throw InvalidVariant("house rules have taken the name " + named.name() + " on this server");
    }
    found = opened_.try_emplace(named.name(), *this, named).first;
  }
  Opened& opened = found->second;
  if (now - opened.refreshed > refresh_interval) {
    opened.tablebase.refresh();
    opened.refreshed = now;
  }
  return {opened.tablebase, opened.on_demand, deadline, may_build, watch_, options_};
}

}  // namespace crownhead::explorer
