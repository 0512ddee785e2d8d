afterglow_tests(games afterglow::app)
add_dependencies(games_tests afterglow)

# Under the sanitizers this is the longest suite by far, so it starts first.
set_tests_properties(games PROPERTIES COST 100)
