#include "text_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace crownhead;
  for (const Variant& variant : fuzz::sample_variants()) fuzz::check_fen_properties(variant, {data, size});
  return 0;
}
