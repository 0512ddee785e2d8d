afterglow_tests(app afterglow::app)
