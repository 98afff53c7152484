#include "platform/processor.hpp"

namespace crownhead {

Processor Processor::of_this_machine() { return {}; }

InstructionSet Processor::choose(std::string_view /*wanted*/) const { return supported; }

}  // namespace crownhead
