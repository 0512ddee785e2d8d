# Gathers into `licenses_file` our licence and those of what is compiled into the programs. They are
# read at build time, since whoever ships a game need not have these packages.
set(licenses_file ${PROJECT_BINARY_DIR}/licenses.txt)
file(READ LICENSE licenses)
foreach(package libasmjit-dev libcereal-dev libcli11-dev libdraco-dev libglm-dev libimgui-dev libshaderc-dev
        libutfcpp-dev libvulkan-dev libvulkan-volk-dev libxxhash-dev
        glslang-dev spirv-headers spirv-tools nlohmann-json3-dev
        fonts-jetbrains-mono fonts-dejavu-core)
    if(EXISTS /usr/share/doc/${package}/copyright)
        file(READ /usr/share/doc/${package}/copyright text)
    else()
        set(text "Its licence was not found where this was built.")
    endif()
    string(APPEND licenses "\n\n==== Compiled in: ${package} ====\n\n${text}")
endforeach()
file(WRITE ${licenses_file}.new "${licenses}")
file(COPY_FILE ${licenses_file}.new ${licenses_file} ONLY_IF_DIFFERENT)
