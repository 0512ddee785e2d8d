afterglow_tests(language afterglow::vm)
