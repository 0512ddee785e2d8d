#include "live/imgui_bridge.hpp"

#include <imgui.h>

#include <algorithm>

namespace afterglow::app {
namespace {

constexpr std::pair<Button, ImGuiKey> editing_keys[] = {{key_tab, ImGuiKey_Tab},
                                                        {key_left, ImGuiKey_LeftArrow},
                                                        {key_right, ImGuiKey_RightArrow},
                                                        {key_home, ImGuiKey_Home},
                                                        {key_end, ImGuiKey_End},
                                                        {key_delete, ImGuiKey_Delete},
                                                        {key_backspace, ImGuiKey_Backspace},
                                                        {key_enter, ImGuiKey_Enter},
                                                        {key_escape, ImGuiKey_Escape},
                                                        {'A', ImGuiKey_A}};

void pass_buttons(const Input& input, ImGuiIO& io) {
    const bool control = input.held[key_left_control] || input.held[key_left_control + 1];
    const bool shift = input.held[key_left_shift] || input.held[key_left_shift + 1];
    io.MouseDown[0] = input.held[mouse_left];
    io.MouseDown[1] = input.held[mouse_right];
#if IMGUI_VERSION_NUM < 18900
    io.KeyCtrl = control;
    io.KeyShift = shift;
    for (const auto& [button, key] : editing_keys) {
        io.KeyMap[key] = button;
        io.KeysDown[button] = input.held[button];
    }
#else
    io.AddKeyEvent(ImGuiMod_Ctrl, control);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    for (const auto& [button, key] : editing_keys)
        io.AddKeyEvent(key, input.held[button]);
#endif
}

void set_style(float display_scale) {
    ImGui::StyleColorsDark();
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = 6;
    style.FrameRounding = 3;
    style.GrabRounding = 3;
    style.Colors[ImGuiCol_WindowBg] = {0.04F, 0.05F, 0.08F, 0.9F};
    style.ScaleAllSizes(display_scale);
}

} // namespace

ImguiBridge::ImguiBridge(float display_scale) : context_(ImGui::CreateContext()) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    set_style(display_scale);

    ImFontConfig font;
    font.SizePixels = 13 * display_scale;
    io.Fonts->AddFontDefault(&font);
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
    font_ = {render::new_texture_revision(),
             {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)},
             render::TextureFormat::coverage,
             pixels};
}

ImguiBridge::~ImguiBridge() {
    ImGui::DestroyContext(context_);
}

bool ImguiBridge::handle(const player::Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    if (const auto* pointer = std::get_if<player::PointerEvent>(&event))
        io.MousePos = {pointer->x, pointer->y};
    if (const auto* character = std::get_if<player::CharacterEvent>(&event))
        io.AddInputCharacter(character->character);
    if (const auto* wheel = std::get_if<player::WheelEvent>(&event)) {
        io.MouseWheel += wheel->notches;
        return io.WantCaptureMouse;
    }
    if (const auto* button = std::get_if<player::ButtonEvent>(&event)) {
        queue_.set(button->button, button->held);
        // The game sees every release, so that nothing stays held.
        return button->held &&
               (button->button <= mouse_middle ? io.WantCaptureMouse : io.WantTextInput);
    }
    return false;
}

void ImguiBridge::begin_frame(render::Size output) {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(output.width), static_cast<float>(output.height)};
    io.DeltaTime = std::clamp(static_cast<float>(since_frame_.lap()), 1e-4F, 0.1F);
    input_ = queue_.next(input_);
    pass_buttons(input_, io);
    ImGui::NewFrame();
}

void ImguiBridge::end_frame() {
    ImGui::Render();
    vertices_.clear();
    indices_.clear();
    batches_.clear();
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int index = 0; index < data.CmdListsCount; ++index) {
        const ImDrawList& list = *data.CmdLists[index];
        const auto first_vertex = static_cast<std::uint32_t>(vertices_.size());
        for (const ImDrawVert& vertex : list.VtxBuffer)
            vertices_.push_back({vertex.pos.x, vertex.pos.y, vertex.uv.x, vertex.uv.y, vertex.col});
        for (const ImDrawCmd& command : list.CmdBuffer) {
            const ImVec4& clip = command.ClipRect;
            batches_.push_back({static_cast<std::uint32_t>(indices_.size()),
                                command.ElemCount,
                                0,
                                {static_cast<std::int32_t>(clip.x),
                                 static_cast<std::int32_t>(clip.y),
                                 {static_cast<std::uint32_t>(std::max(clip.z - clip.x, 0.0F)),
                                  static_cast<std::uint32_t>(std::max(clip.w - clip.y, 0.0F))}}});
            for (const ImDrawIdx corner :
                 std::span(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount))
                indices_.push_back(first_vertex + command.VtxOffset + corner);
        }
    }
}

player::Decoration ImguiBridge::decoration() const {
    return {.overlay = {vertices_, indices_, batches_}, .textures = {&font_, 1}};
}

} // namespace afterglow::app
