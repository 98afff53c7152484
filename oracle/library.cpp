#include "crownhead/oracle/library.hpp"

#include <list>
#include <mutex>

#include "oracle/build_queue.hpp"

namespace crownhead {
namespace {

bool is_same_game(const Variant& a, const Variant& b) {
  return a.name() == b.name() && a.source() == b.source() && a.rules() == b.rules() && a.customs() == b.customs();
}

}  // namespace

struct Library::Shelves {
  std::filesystem::path folder;
  TablebaseOptions options;
  std::shared_ptr<BuildQueue> queue;
  std::mutex mutex;
  std::list<Tablebase> open;
};

Library::Library(std::filesystem::path folder, const TablebaseOptions& options, double total_build_seconds)
    : shelves_(new Shelves{std::move(folder), options, std::make_shared<BuildQueue>(total_build_seconds)}) {}

const std::filesystem::path& Library::folder() const { return shelves_->folder; }

const Tablebase& Library::open(const Variant& variant, const DrawRules& rules) const {
  const std::scoped_lock lock(shelves_->mutex);
  std::list<Tablebase>& open = shelves_->open;
  const Tablebase* plain = nullptr;
  for (const Tablebase& tables : open) {
    if (!is_same_game(tables.variant(), variant)) continue;
    if (tables.rules().name == rules.name) return tables;
    plain = &tables.plain();
  }
  if (plain == nullptr) {
    plain = &open.emplace_back(open.empty() ? Tablebase(folder(), variant, shelves_->options)
                                            : open.front().of_variant(variant));
  }
  return rules.any() ? open.emplace_back(plain->under(rules)) : *plain;
}

Oracle Library::oracle(const Variant& variant, const DrawRules& rules, Budget budget) const {
  budget.queue = shelves_->queue;
  return {open(variant, rules), std::move(budget)};
}

Oracles::Oracles(Library library, Budget budget, std::string draw_rules)
    : library_(std::move(library)), budget_(std::move(budget)), draw_rules_(std::move(draw_rules)) {
  require_rule_choice(draw_rules_);
}

Oracles::OfVariant& Oracles::turn_to(const Variant& variant) {
  if (latest_ != nullptr && is_same_game(*latest_->variant, variant)) return *latest_;
  const Variant* const kept = &library_.open(variant).variant();
  if (latest_ != nullptr) {
    for (auto& [rules, oracle] : latest_->by_rules) oracle.forget();
  }
  latest_ = &variants_[kept];
  latest_->variant = kept;
  return *latest_;
}

const RuleChoice& Oracles::choice(const Variant& variant, std::string_view stated) {
  const std::string_view word = draw_rules_ == "auto" && !stated.empty() ? stated : draw_rules_;
  auto& choices = turn_to(variant).choices;
  const auto found = choices.find(word);
  return found != choices.end() ? found->second : choices.emplace(word, RuleChoice(variant, word)).first->second;
}

Oracle& Oracles::under(const Variant& variant, const DrawRules& rules) {
  auto& oracles = turn_to(variant).by_rules;
  const auto found = oracles.find(rules.name);
  return found != oracles.end() ? found->second
                                : oracles.emplace(rules.name, library_.oracle(variant, rules, budget_)).first->second;
}

}  // namespace crownhead
