// What the prober's own build has in place of the parts that would need more libraries.

#include "crownhead/platform/instruction_set.hpp"
#include "crownhead/rules/errors.hpp"
#include "notation/rule_source.hpp"

namespace crownhead {

Variant variant_in_rule_file(const std::filesystem::path& path) {
  throw InvalidVariant(path.string() + ": the prober alone reads no rule files; link the libraries of the whole build");
}

// Only the writing of tables asks, so no probe is the slower for it.
InstructionSet best_instruction_set() { return InstructionSet::portable; }

}  // namespace crownhead
