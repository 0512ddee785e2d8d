// A plugin for another version of the interface, whose table has another shape.
extern "C" const unsigned* afterglow_renderer_plugin() {
    static const unsigned version = 999;
    return &version;
}
