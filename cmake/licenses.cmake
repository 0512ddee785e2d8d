# Gathers our licence and those of what is compiled into the programs: `player_licenses_file` for a
# shipped game, and `licenses_file` for Afterglow's own packages. They are read at build time, since
# whoever ships a game need not have these packages.
set(compiled_into_player libasmjit-dev libcereal-dev libcli11-dev libglm-dev libutfcpp-dev
    libvulkan-dev libvulkan-volk-dev libxxhash-dev nlohmann-json3-dev
    fonts-jetbrains-mono fonts-dejavu-core)
set(compiled_into_tools libdraco-dev libimgui-dev libshaderc-dev glslang-dev spirv-headers
    spirv-tools)

# Writes `file` from the copyright files of the packages that follow.
function(afterglow_gather_licenses file)
    file(READ ${PROJECT_SOURCE_DIR}/LICENSE licenses)
    foreach(package IN LISTS ARGN)
        if(EXISTS /usr/share/doc/${package}/copyright)
            file(READ /usr/share/doc/${package}/copyright text)
        else()
            set(text "Its licence was not found where this was built.")
        endif()
        string(APPEND licenses "\n\n==== Compiled in: ${package} ====\n\n${text}")
    endforeach()
    file(WRITE ${file}.new "${licenses}")
    file(COPY_FILE ${file}.new ${file} ONLY_IF_DIFFERENT)
endfunction()

set(player_licenses_file ${PROJECT_BINARY_DIR}/player_licenses.txt)
set(licenses_file ${PROJECT_BINARY_DIR}/licenses.txt)
afterglow_gather_licenses(${player_licenses_file} ${compiled_into_player})
afterglow_gather_licenses(${licenses_file} ${compiled_into_player} ${compiled_into_tools})
