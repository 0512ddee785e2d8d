# A program of its own, since it replaces operator new.
afterglow_tests(allocation afterglow::app)
add_dependencies(allocation_tests afterglow_render_gl afterglow_render_vk)
