// A plugin that needs a function which it does not have.
extern "C" const void* function_from_elsewhere();

extern "C" const void* afterglow_renderer_plugin() {
    return function_from_elsewhere();
}
