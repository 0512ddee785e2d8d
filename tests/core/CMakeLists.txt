afterglow_tests(core)
