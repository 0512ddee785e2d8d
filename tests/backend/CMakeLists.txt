afterglow_tests(backend afterglow::vm)
