afterglow_tests(backend afterglow::vm)
target_include_directories(backend_tests PRIVATE ${PROJECT_SOURCE_DIR}/vm/src)
