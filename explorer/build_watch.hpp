#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "crownhead/oracle/budget.hpp"

namespace crownhead::explorer {

struct BuildState {
  std::string variant;
  Progress progress;
};

/// Tells other requests how far the one build that is under way has come. Safe from many threads.
class BuildWatch {
 public:
  /// A build that the thread starts while this lives is over once this is gone.
  class Scope {
   public:
    explicit Scope(BuildWatch& watch) : watch_(watch) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    BuildWatch& watch_;
  };

  /// The same budget, which reports to this as well.
  [[nodiscard]] Budget watching(Budget budget);
  [[nodiscard]] std::optional<BuildState> state() const;

 private:
  mutable std::mutex mutex_;
  std::thread::id builder_;
  std::string variant_;
  std::optional<BuildState> state_;
};

}  // namespace crownhead::explorer
