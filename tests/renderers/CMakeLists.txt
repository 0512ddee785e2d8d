add_subdirectory(suite)

# Plugins that are broken, each in a way of its own. They are kept apart from the real ones.
set(folder ${PROJECT_BINARY_DIR}/test-plugins)
foreach(name old nameless unbound orphan faulty)
    string(REPLACE orphan unbound source ${name})
    add_library(test_plugin_${name} MODULE plugins/${source}.cpp)
    target_link_libraries(test_plugin_${name} PRIVATE afterglow::renderer_interface)
    set_target_properties(test_plugin_${name} PROPERTIES PREFIX ""
        OUTPUT_NAME afterglow-render-${name} LIBRARY_OUTPUT_DIRECTORY ${folder} SKIP_BUILD_RPATH ON)
    add_dependencies(renderers_tests test_plugin_${name})
endforeach()
add_library(test_absent_library SHARED plugins/nameless.cpp)
set_target_properties(test_absent_library PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder}/absent)
target_link_libraries(test_plugin_orphan PRIVATE test_absent_library)
