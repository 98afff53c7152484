#include "text_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace crownhead;
  const std::string_view text(data, size);
  const bool algebraic = text.find("c3") != std::string_view::npos;
  fuzz::check_pdn_properties(fuzz::sample_variants()[algebraic ? 1 : 0], text);
  return 0;
}
