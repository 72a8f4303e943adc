#include "curvegp/server/http/inflater.h"

#include <array>

#include "curvegp/core/status.h"

namespace curvegp::server {

// Adding 32 to the window's bits has zlib tell the two formats apart by their headers.
Inflater::Inflater() { inflateInit2(&stream_, MAX_WBITS + 32); }

Inflater::~Inflater() { inflateEnd(&stream_); }

absl::Status Inflater::Add(std::string_view compressed, const Take& take) {
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(compressed.data()));
  stream_.avail_in = static_cast<uInt>(compressed.size());
  std::array<char, 16384> piece;
  while (stream_.avail_in > 0 || (stream_.avail_out == 0 && !finished_)) {
    // A gzip file may be several, one after another.
    if (finished_) inflateReset(&stream_);
    stream_.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream_.avail_out = piece.size();
    const int result = inflate(&stream_, Z_NO_FLUSH);
    finished_ = result == Z_STREAM_END;
    if (!finished_ && result != Z_OK && result != Z_BUF_ERROR) {
      return InvalidArgument("the body is not compressed as its Content-Encoding says");
    }
    CURVEGP_RETURN_IF_ERROR(take({piece.data(), piece.size() - stream_.avail_out}));
  }
  return absl::OkStatus();
}

}  // namespace curvegp::server
