#include "sndfile_decoder.hpp"

#include "loop_tags.hpp"

#include <sndfile.h>

#include <algorithm>
#include <vector>

namespace afterglow::audio::decoders {
namespace {

// 255 packets of the usual size, and a margin.
constexpr std::int64_t longest_ogg_page = 257 * 1024;

std::string name_of_format(int format) {
    SF_FORMAT_INFO info{.format = format};
    sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof info);
    const std::string name = info.name != nullptr ? info.name : "unknown";
    return name.substr(0, name.find(" ("));
}

class SndfileDecoder final : public Decoder {
public:
    explicit SndfileDecoder(const FileBytes& bytes) : bytes_(bytes) {
        SF_VIRTUAL_IO access{
            .get_filelen = [](void* file) { return static_cast<FileBytes*>(file)->size(); },
            .seek = [](sf_count_t offset, int whence,
                       void* file) { return static_cast<FileBytes*>(file)->seek(offset, whence); },
            .read = [](void* target, sf_count_t count,
                       void* file) { return static_cast<FileBytes*>(file)->read(target, count); },
            .tell = [](void* file) { return static_cast<FileBytes*>(file)->seek(0, SEEK_CUR); }};
        bytes_.seek(0, SEEK_SET);
        SF_INFO info{};
        file_.reset(sf_open_virtual(&access, SFM_READ, &info, &bytes_));
        if (!file_)
            throw BadFile::unreadable(sf_strerror(nullptr));
        type_ = info.format & SF_FORMAT_TYPEMASK;
        facts_ = {.rate = info.samplerate, .channels = info.channels, .frames = info.frames};
        set_text(facts_.format_name,
                 name_of_format(type_) + ", " + name_of_format(info.format & SF_FORMAT_SUBMASK));
    }

    /// Looks at the file's end, and for its loop.
    void examine() {
        if (facts_.frames > 0 && is_cut_short())
            throw BadFile::cut_short();
        std::optional<Loop> loop = instrument_loop();
        if (!loop)
            loop = tagged_loop(bytes_, facts_.rate);
        if (loop && loop->first < std::min(loop->second, facts_.frames)) {
            facts_.loop_start = loop->first;
            facts_.loop_end = std::min(loop->second, facts_.frames);
        }
    }

    std::unique_ptr<Decoder> open_again() const override {
        return std::make_unique<SndfileDecoder>(bytes_);
    }

private:
    bool is_cut_short() {
        if (facts_.frames == SF_COUNT_MAX)
            return true;
        // libsndfile shortens a WAV to what is there. One written to a pipe states a huge length.
        SF_CHUNK_INFO data{.id = "data", .id_size = 4};
        if (const SF_CHUNK_ITERATOR* chunk = sf_get_chunk_iterator(file_.get(), &data)) {
            sf_get_chunk_size(chunk, &data);
            return data.datalen < 0x7f000000 && data.datalen > bytes_.size();
        }
        std::vector<float> last(facts_.channels);
        return type_ == SF_FORMAT_FLAC && read(facts_.frames - 1, last) != 1;
    }

    /// A WAV stores the last frame of its loop, and libsndfile gives the one after.
    std::optional<Loop> instrument_loop() const {
        SF_INSTRUMENT stored{};
        if (sf_command(file_.get(), SFC_GET_INSTRUMENT, &stored, sizeof stored) != SF_TRUE ||
            stored.loop_count < 1 || stored.loops[0].mode == SF_LOOP_NONE)
            return std::nullopt;
        return Loop(stored.loops[0].start, stored.loops[0].end);
    }

    /// libsndfile lands off its mark within the last page of an Ogg file.
    std::int64_t preroll_start(std::int64_t frame) const override {
        return type_ == SF_FORMAT_OGG
                   ? std::min(frame - preroll_frames, facts_.frames - longest_ogg_page)
                   : frame;
    }

    std::int64_t jump(std::int64_t frame) override { return sf_seek(file_.get(), frame, SEEK_SET); }

    std::int64_t decode(std::span<float> samples) override {
        return std::max<sf_count_t>(
            0, sf_readf_float(file_.get(), samples.data(), std::ssize(samples) / facts_.channels));
    }

    FileBytes bytes_;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
    int type_ = 0;
};

} // namespace

std::unique_ptr<Decoder> open_sndfile_decoder(const FileBytes& bytes) {
    auto decoder = std::make_unique<SndfileDecoder>(bytes);
    decoder->examine();
    return decoder;
}

} // namespace afterglow::audio::decoders
