afterglow_tests(end_to_end afterglow::render)
add_dependencies(end_to_end_tests afterglow afterglow-player)
