#include "crownhead/hub/hub.hpp"

#include <iostream>

#include "cli/command.hpp"
#include "crownhead/notation/game_state.hpp"

namespace crownhead::cli {
namespace {

class HubCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Play as an engine for Hub programs and bots"; }

  std::vector<Argument> arguments() override { return {}; }

  ExitStatus run(const Common& common) override {
    if (common.variant_given) std::ignore = RuleChoice(common.variant, common.draw_rules);
    serve_hub(std::cin, std::cout,
              {.variant = common.variant_given ? std::optional(common.variant) : std::nullopt,
               .folder = common.folder,
               .version = CROWNHEAD_VERSION,
               .folder_expected = common.folder_given,
               .draw_rules = common.draw_rules});
    return ExitStatus::done;
  }
};

}  // namespace

std::unique_ptr<Command> hub_command() { return std::make_unique<HubCommand>(); }

}  // namespace crownhead::cli
