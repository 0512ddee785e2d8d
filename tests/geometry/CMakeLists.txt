afterglow_tests(geometry afterglow::geometry afterglow::render)
