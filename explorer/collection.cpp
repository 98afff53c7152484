#include "explorer/collection.hpp"

#include "crownhead/rules/catalogue.hpp"

namespace crownhead::explorer {

Collection::Collection(CollectionOptions options)
    : options_(std::move(options)), library_(options_.folder, options_.tables, options_.total_cpu_seconds) {
  options_.budget = watch_.watching(std::move(options_.budget));
  std::ignore = RuleChoice(options_.home, options_.draw_rules);
}

const Variant& Collection::variant(std::string_view name) {
  const std::scoped_lock lock(variants_mutex_);
  if (const auto found = variants_.find(name); found != variants_.end()) return *found->second;
  const Variant& home = options_.home;
  const Variant named = name == home.name() ? home : variant_named(name);
  if (named.name() == home.name() && named.fingerprint() != home.fingerprint()) {
    throw InvalidVariant("house rules have taken the name " + named.name() + " on this server");
  }
  return *variants_.try_emplace(named.name(), &library_.open(named).variant()).first->second;
}

ProofResult Collection::go_on_proving(const Oracle& asker, const GameState& state) {
  const std::scoped_lock lock(proving_mutex_);
  if (proving_ && &proving_->referee() == &asker.referee()) {
    proving_->set_budget(asker.budget());
  } else {
    proving_.emplace(asker.tablebase(), asker.budget());
  }
  return proving_->prove(state);
}

}  // namespace crownhead::explorer
