cmake_minimum_required(VERSION 3.22)
project(term LANGUAGES CXX)

find_package(Afterglow REQUIRED)

add_library(term MODULE term.cpp terminal.cpp)
target_link_libraries(term PRIVATE afterglow::renderer_interface)
set_target_properties(term PROPERTIES
    PREFIX "" OUTPUT_NAME afterglow-render-term CXX_VISIBILITY_PRESET hidden)
