#include "cartridge/compression.hpp"

#include <brotli/decode.h>
#include <brotli/encode.h>

namespace afterglow::app {
namespace {

const std::uint8_t* first_byte(std::string_view bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

} // namespace

Compressed compress(std::string_view bytes) {
    // The best quality takes seconds for each megabyte, and large files are mostly packed already.
    const int quality = bytes.size() < (1 << 18) ? BROTLI_MAX_QUALITY : 5;
    std::string packed(bytes.size(), '\0');
    std::size_t size = packed.size();
    if (BrotliEncoderCompress(quality, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, bytes.size(),
                              first_byte(bytes), &size,
                              reinterpret_cast<std::uint8_t*>(packed.data())) == BROTLI_FALSE)
        return {Method::plain, std::string(bytes)};
    packed.resize(size);
    return {Method::brotli, std::move(packed)};
}

std::optional<std::string> decompress(Method method, std::string_view stored, std::size_t size) {
    if (method == Method::plain && stored.size() == size)
        return std::string(stored);
    if (method != Method::brotli)
        return std::nullopt;
    std::string bytes(size, '\0');
    const BrotliDecoderResult result = BrotliDecoderDecompress(
        stored.size(), first_byte(stored), &size, reinterpret_cast<std::uint8_t*>(bytes.data()));
    if (result != BROTLI_DECODER_RESULT_SUCCESS || size != bytes.size())
        return std::nullopt;
    return bytes;
}

} // namespace afterglow::app
