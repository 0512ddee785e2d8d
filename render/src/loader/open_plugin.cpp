#include "loader/open_plugin.hpp"

namespace afterglow::render {
namespace {

/// Calls a function of the table, whose last parameter is the message.
template <typename Function, typename... Arguments>
void call_plugin(Function function, Arguments... arguments) {
    Message message;
    const Status status = function(arguments..., &message);
    if (status == Status::lost)
        throw LostError(message.text);
    if (status != Status::ok)
        throw Error(message.text);
}

} // namespace

OpenPlugin::OpenPlugin(PluginCatalog& catalog, std::string name, const RendererOptions& options)
    : name_(std::move(name)), table_(catalog.load(name_)), host_(catalog.host()) {
    if (options.make_window) {
        window_ = options.make_window(table_.window);
        host_.window = table_.window != WindowKind::own ? &window_ : nullptr;
    }
    host_.offers_llvmpipe = !options.name.ends_with(plain_suffix);
    call_plugin(table_.open, &host_, &renderer_, &device_);
}

OpenPlugin::~OpenPlugin() {
    for (const Compiled& program : programs_)
        table_.release(renderer_, program.handle);
    table_.close(renderer_);
}

void* OpenPlugin::find(const Program& program) {
    const std::scoped_lock lock(listing_);
    const auto found = std::ranges::find(programs_, program, &Compiled::source);
    return found == programs_.end() ? nullptr : found->handle;
}

void* OpenPlugin::prepare(const Program& program) {
    void* handle = find(program);
    if (handle == nullptr) {
        const std::scoped_lock one_at_a_time(preparing_);
        const std::vector<Pass> passes(program->passes.begin(), program->passes.end());
        call_plugin(table_.prepare, renderer_, List<Pass>(passes), &handle);
        const std::scoped_lock lock(listing_);
        programs_.push_back({program, handle});
    }
    return handle;
}

void OpenPlugin::release_unused() {
    const std::scoped_lock lock(listing_);
    std::erase_if(programs_, [&](const Compiled& program) {
        if (program.source.use_count() > 1)
            return false;
        table_.release(renderer_, program.handle);
        return true;
    });
}

void OpenPlugin::draw(const Program& program, const Frame& frame, std::uint8_t* picture) {
    release_unused();
    call_plugin(table_.draw, renderer_, program ? prepare(program) : nullptr, &frame, picture);
}

void OpenPlugin::wait() {
    call_plugin(table_.wait, renderer_);
}

Display OpenPlugin::poll() {
    Display display;
    if (table_.poll != nullptr)
        table_.poll(renderer_, &display);
    return display;
}

} // namespace afterglow::render
