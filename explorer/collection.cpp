#include "explorer/collection.hpp"

#include "crownhead/rules/catalogue.hpp"
#include "platform/user.hpp"

namespace crownhead::explorer {
namespace {

/// A short name could not be told from the words around it.
CollectionOptions with_whole_path(CollectionOptions options) {
  if (options.hides_paths) options.folder = std::filesystem::absolute(options.folder);
  return options;
}

void replace_text(std::string& message, const std::string& text, std::string_view stand_in) {
  for (std::size_t at = 0; (at = message.find(text, at)) != std::string::npos; at += stand_in.size()) {
    message.replace(at, text.size(), stand_in);
  }
}

void replace_path(std::string& message, const std::string& path, std::string_view stand_in) {
  if (!std::filesystem::path(path).has_relative_path()) return;
  for (const std::string& spelling : {command_word(path), path}) replace_text(message, spelling, stand_in);
}

}  // namespace

Collection::Collection(CollectionOptions options)
    : options_(with_whole_path(std::move(options))),
      library_(options_.folder, options_.tables, options_.total_cpu_seconds) {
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

std::string Collection::without_paths(std::string message) const {
  if (!options_.hides_paths) return message;
  const std::filesystem::path rule_file = options_.home.rule_file().path;
  replace_path(message, rule_file.string(), command_word(rule_file.filename().string()));
  // A command must work when it is pasted, or else fail, and never build in some other folder.
  replace_text(message, "--dir " + command_word(options_.folder.string()),
               on_windows ? R"(--dir "%CROWNHEAD_DIR%")" : R"(--dir "$CROWNHEAD_DIR")");
  replace_path(message, options_.folder.string(), options_.folder.has_filename() ? "DIR" : "DIR/");
  return message;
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
