#pragma once

#include <stdexcept>

namespace crownhead {

/// The base of all that crownhead throws. The message names the thing, the fault and the way out.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Text or an argument that was refused.
struct InvalidInput : Error {
  using Error::Error;
};

/// A request beyond a stated limit, the memory or the disk.
struct LimitExceeded : InvalidInput {
  using InvalidInput::InvalidInput;
};

/// A table is missing or damaged, or a file cannot be read or written.
struct StorageError : Error {
  using Error::Error;
};

/// A table file that is cut, changed, renamed, of other rules or too new.
struct CorruptTable : StorageError {
  using StorageError::StorageError;
};

/// The caller asked a long job to stop.
struct Cancelled : Error {
  using Error::Error;
};

}  // namespace crownhead
