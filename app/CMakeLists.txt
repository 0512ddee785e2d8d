afterglow_library(app)
target_link_libraries(afterglow_app PUBLIC afterglow::core afterglow::vm afterglow::audio)
