// A shared module with no entry point.
extern "C" const void* function_from_elsewhere() {
    return nullptr;
}
