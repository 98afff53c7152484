#include "compression/zstd.hpp"

#include <zstd.h>

#include <memory>
#include <string>

namespace crownhead {
namespace {

std::size_t checked_zstd(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw Error(std::string("zstd: ") + ZSTD_getErrorName(result));
  return result;
}

}  // namespace

void append_compressed(Bytes& out, std::initializer_list<ByteSpan> parts, int level) {
  // Contexts are scratch space, too costly to set up for every block; they carry nothing from one call to the next.
  thread_local std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(nullptr, ZSTD_freeCCtx);
  if (!context) context.reset(ZSTD_createCCtx());
  if (!context) throw std::bad_alloc();
  std::size_t size = 0;
  std::size_t room = 0;
  for (const ByteSpan part : parts) {
    size += part.size();
    room += ZSTD_compressBound(part.size());
  }
  checked_zstd(ZSTD_CCtx_reset(context.get(), ZSTD_reset_session_only));
  checked_zstd(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level));
  checked_zstd(ZSTD_CCtx_setPledgedSrcSize(context.get(), size));

  const std::size_t start = out.size();
  out.resize(start + room);
  ZSTD_outBuffer output{out.data() + start, room, 0};
  for (const ByteSpan& part : parts) {
    ZSTD_inBuffer input{part.data(), part.size(), 0};
    const ZSTD_EndDirective directive = &part + 1 == parts.end() ? ZSTD_e_end : ZSTD_e_flush;
    if (checked_zstd(ZSTD_compressStream2(context.get(), &output, &input, directive)) != 0) {
      throw Error("zstd: the output outgrew its stated bound");
    }
  }
  out.resize(start + output.pos);
  constexpr std::size_t most_to_keep = 4 << 20;
  if (ZSTD_sizeof_CCtx(context.get()) > most_to_keep) context.reset();
}

Bytes decompress(ByteSpan frame, std::size_t max_size) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  // "Unknown" and "error" are reported as the two largest sizes.
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > max_size) throw MalformedBytes();
  Bytes contents(size);
  if (ZSTD_decompressDCtx(context.get(), contents.data(), size, frame.data(), frame.size()) != size) {
    throw MalformedBytes();
  }
  return contents;
}

}  // namespace crownhead
