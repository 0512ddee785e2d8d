afterglow_tests(world afterglow::render)
add_dependencies(world_tests afterglow)

add_executable(time_painter)
afterglow_sources(time_painter ${PROJECT_SOURCE_DIR}/tests/benchmarks/world)
target_link_libraries(time_painter PRIVATE afterglow::app)
