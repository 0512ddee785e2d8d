// A plugin for another version of the interface, whose table has another shape.
namespace afterglow::render {
struct Plugin {
    unsigned version = 999;
};
} // namespace afterglow::render

extern "C" const afterglow::render::Plugin* afterglow_renderer_plugin() {
    static const afterglow::render::Plugin table;
    return &table;
}
