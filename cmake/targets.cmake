# How every target of the project is declared: its sources, its flags and where it is written.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

function(afterglow_flags target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    # A run is the same on every machine only if no multiply and add are ever fused.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
        -Wall -Wextra -Wshadow -Wno-missing-field-initializers
        $<$<BOOL:${AFTERGLOW_WERROR}>:-Werror>
        # g++ 12 reports overlaps that cannot happen inside std::string (GCC bug 105329).
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
        # In a unity build it takes a .cpp file for a header, where a private type is a mistake.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Gives `target` the project's flags and every .cpp file under `folder`.
function(afterglow_sources target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PRIVATE ${folder})
    afterglow_flags(${target})
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ${AFTERGLOW_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH parent)
        cmake_path(GET parent FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# The static library afterglow::NAME, from include/ and src/ of `folder`, or of the current one.
function(afterglow_library name)
    string(JOIN / folder ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    add_library(afterglow_${name} STATIC)
    add_library(afterglow::${name} ALIAS afterglow_${name})
    set_target_properties(afterglow_${name} PROPERTIES EXPORT_NAME ${name})
    afterglow_sources(afterglow_${name} ${folder}/src)
    target_include_directories(afterglow_${name} PUBLIC
        $<BUILD_INTERFACE:${folder}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(afterglow_${name} PRIVATE fmt::fmt)
    install(TARGETS afterglow_${name} EXPORT Afterglow ARCHIVE COMPONENT development)
    install(DIRECTORY ${folder}/include/ TYPE INCLUDE COMPONENT development)
endfunction()

# A library in two halves. afterglow::NAME_runtime is what the player needs of it, and
# afterglow::NAME adds the compilers and importers of its folder tools/.
function(afterglow_library_with_tools name)
    afterglow_library(${name}_runtime)
    afterglow_library(${name} tools)
    target_link_libraries(afterglow_${name} PUBLIC afterglow::${name}_runtime)
    target_include_directories(afterglow_${name} PRIVATE src)
    set_target_properties(afterglow_${name} PROPERTIES AFTERGLOW_TOOLS ON)
endfunction()

# Fails if `target` links a compiler or an importer, ours or another's, however indirectly.
function(afterglow_forbid_tools target)
    set(outside_tools "shaderc|glslang|spirv|SPIRV|draco|imgui|brotli")
    set(pending ${target})
    while(pending)
        list(POP_FRONT pending library)
        string(REGEX REPLACE "^\\$<[A-Z_]+:(.*)>$" "\\1" library "${library}")
        set(is_tool OFF)
        if(TARGET ${library} AND NOT library IN_LIST seen)
            list(APPEND seen ${library})
            get_property(is_tool TARGET ${library} PROPERTY AFTERGLOW_TOOLS)
            get_property(own TARGET ${library} PROPERTY LINK_LIBRARIES)
            get_property(passed_on TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
            list(APPEND pending ${own} ${passed_on})
        endif()
        # Only the name counts, since a library may be given by a path through any folders.
        cmake_path(GET library FILENAME name)
        if(is_tool OR name MATCHES "${outside_tools}")
            message(FATAL_ERROR "${target} is shipped with games, and must not link ${library}")
        endif()
    endwhile()
endfunction()

# Compiles the bytes of `file` into `target` as `std::string_view afterglow::embedded::NAME()`,
# which the code that uses it declares.
function(afterglow_embed target name file)
    cmake_path(ABSOLUTE_PATH file)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
endfunction()

# Links a file that `afterglow ship` copies, without the code and libraries that it does not use.
# It may link no tool, which is checked once every link line of the project has been read.
function(afterglow_shipped target)
    target_link_options(${target} PRIVATE $<$<CONFIG:Release>:-s> LINKER:--gc-sections,--as-needed)
    # A deferred call reads its variables only when it runs, so EVAL puts the name in now.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]]
        CALL afterglow_forbid_tools ${target})")
endfunction()

# The renderer plugin afterglow-render-NAME.so, from src/ of the current folder.
function(afterglow_plugin name)
    set(target afterglow_render_${name})
    add_library(${target} MODULE)
    afterglow_sources(${target} ${CMAKE_CURRENT_SOURCE_DIR}/src)
    target_link_libraries(${target} PRIVATE afterglow::renderer_interface)
    afterglow_shipped(${target})
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME afterglow-render-${name}
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Compiles the files of shaders/ that follow with glslang's flag `api`, and embeds each as
# NAME_EXTENSION.
function(afterglow_embed_spirv target api)
    find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)
    foreach(shader IN LISTS ARGN)
        set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader})
        set(spirv ${CMAKE_CURRENT_BINARY_DIR}/${shader}.spv)
        add_custom_command(OUTPUT ${spirv} DEPENDS ${source}
            COMMAND ${GLSLANG} ${api} --quiet -o ${spirv} ${source} VERBATIM)
        string(REPLACE "." "_" name ${shader})
        afterglow_embed(${target} ${name} ${spirv})
    endforeach()
endfunction()
