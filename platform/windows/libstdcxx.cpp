// Mends two faults of the library that comes with MinGW's GCC 12.

#ifdef CROWNHEAD_WIDEN
#include <cxxabi.h>

#include <codecvt>
#include <cwchar>

namespace crownhead {

/// A path gives its string in UTF-8, but takes one as Latin-1 (GCC bug 95048). The linker puts this function in the
/// place of std::codecvt<wchar_t, char>::do_in, which does that.
std::codecvt_base::result widen(const void* facet, std::mbstate_t& state, const char* in, const char* in_end,
                                const char*& in_next, wchar_t* out, wchar_t* out_end,
                                wchar_t*& out_next) asm(CROWNHEAD_WIDEN);

std::codecvt_base::result widen(const void* /*facet*/, std::mbstate_t& state, const char* in, const char* in_end,
                                const char*& in_next, wchar_t* out, wchar_t* out_end, wchar_t*& out_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, in, in_end, in_next, out, out_end, out_next);
}

/// When a thread ends, its thread_local objects are destroyed and their memory is freed, in the order in which the
/// process first asked for each service (GCC bug 83562). This asks for destruction first.
[[gnu::constructor(101)]] static void destroy_before_freeing() {
  abi::__cxa_thread_atexit([](void*) {}, nullptr, nullptr);
}

}  // namespace crownhead
#endif
