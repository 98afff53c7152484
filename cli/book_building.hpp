#pragma once

#include <functional>
#include <map>

#include "cli/command.hpp"
#include "crownhead/notation/pdn.hpp"

// check --build and --html read their files twice: for what they will need, and then to judge them.

namespace crownhead::cli {

/// Holds what cannot be opened again, such as standard input and pipes.
class RereadInputs {
 public:
  /// Throws LimitExceeded for more than 256 MiB that must be held.
  [[nodiscard]] ByteSource open(const std::string& file);

 private:
  std::map<std::string, std::string> held_;
};

/// Lists the tables that the books lack on standard error, cheapest first, and builds those that fit.
void build_for_books(const Common& common, const std::vector<std::string>& files,
                     const std::function<PdnReader(const std::string&)>& open, std::optional<double> cpu_limit);

}  // namespace crownhead::cli
