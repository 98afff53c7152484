#pragma once

#include <cstddef>
#include <utility>

namespace crownhead {

class Workspace;

/// Uninitialised memory that counts against a workspace's limit while it lives.
class Buffer {
 public:
  Buffer(Workspace& workspace, std::size_t bytes);
  Buffer(Buffer&& other) noexcept
      : workspace_(other.workspace_), bytes_(other.bytes_), memory_(std::exchange(other.memory_, nullptr)) {}
  Buffer& operator=(Buffer&&) = delete;
  ~Buffer();

  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(memory_);
  }

 private:
  Workspace& workspace_;
  std::size_t bytes_;
  std::byte* memory_;
};

}  // namespace crownhead
