afterglow_tests(games afterglow::app)
add_dependencies(games_tests afterglow)
