#include "app/window/gui.h"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <cmath>

#include "figure/figure.h"

namespace dim3viz {
namespace {

void set_colours(ImGuiStyle& gui, const Style& style) {
  const Colour panel = mix(style.background, style.surface, 0.55F);
  const auto set = [&](Colour colour, std::initializer_list<ImGuiCol> slots) {
    for (const ImGuiCol slot : slots) gui.Colors[slot] = to_imgui(colour);
  };
  set(style.ink, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  set(style.muted,
      {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  set(style.background, {ImGuiCol_ChildBg, ImGuiCol_FrameBg, ImGuiCol_CheckboxSelectedBg});
  set(mix(style.surface, style.rule, 0.12F),
      {ImGuiCol_Button, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  set(mix(style.background, style.accent, 0.08F),
      {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(mix(panel, style.accent, 0.16F), {ImGuiCol_Header});
  set(mix(panel, style.accent, 0.22F), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  set(mix(panel, style.accent, 0.35F), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  set(style.accent, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark,
                     ImGuiCol_NavCursor, ImGuiCol_PlotHistogram, ImGuiCol_DragDropTarget});
  set(mix(panel, style.rule, 0.55F), {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  gui.Colors[ImGuiCol_ScrollbarBg] = {0, 0, 0, 0};
  gui.Colors[ImGuiCol_TextSelectedBg] = to_imgui(style.accent, 0.35F);
  gui.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.4F};
}

/// Gives ImGui a character that our own typefaces lack, as the figures draw it.
bool load_system_glyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*data*/,
                       ImWchar character, ImFontGlyph* glyph, float* advance_only) {
  if (character < ' ') return false;
  const Font font{baked->Size / line_to_em};
  if (advance_only != nullptr) {
    *advance_only = advance(character, font);
    return true;
  }
  glyph->Codepoint = character;
  glyph->AdvanceX = advance(character, font);
  const float density = source->RasterizerDensity * baked->RasterizerDensity;
  const GlyphImage image = draw_glyph(character, {font.size * density}, 0, false);
  if (image.coverage.empty()) return true;
  const ImFontAtlasRectId place = ImFontAtlasPackAddRect(atlas, image.size.x, image.size.y);
  if (place == ImFontAtlasRectId_Invalid) return false;
  const glm::vec2 from =
                      glm::vec2(image.corner) / density + glm::vec2(0, std::round(baked->Ascent)),
                  to = from + glm::vec2(image.size) / density;
  glyph->X0 = from.x;
  glyph->Y0 = from.y;
  glyph->X1 = to.x;
  glyph->Y1 = to.y;
  glyph->Visible = true;
  glyph->PackId = place;
  ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, glyph,
                                     ImFontAtlasPackGetRect(atlas, place), image.coverage.data(),
                                     ImTextureFormat_Alpha8, image.size.x);
  return true;
}

void add_typeface(ImFontAtlas& atlas, Face face) {
  ImFontConfig own;
  own.FontDataOwnedByAtlas = false;
  const auto file = font_file(face);
  // ImGui does not write to a font that it does not own.
  atlas.AddFontFromMemoryTTF(const_cast<unsigned char*>(file.data()), static_cast<int>(file.size()),
                             0, &own);
  static ImFontLoader loader;
  loader.Name = "system";
  loader.FontBakedLoadGlyph = load_system_glyph;
  ImFontConfig fallback;
  fallback.MergeMode = true;
  fallback.FontLoader = &loader;
  atlas.AddFont(&fallback);
}

/// The desktop's own scale, or more if the window is large, as on a projector that reports none.
float scale_for(GLFWwindow* window) {
  glm::ivec2 size{0};
  glfwGetWindowSize(window, &size.x, &size.y);
  // Presenting, the controls grow with the screen as the figure does.
  if (glfwGetWindowMonitor(window) != nullptr) return std::max(1.0F, 1.1F * pixels_per_unit(size));
  const float by_size =
      std::floor(std::min(static_cast<float>(size.x) / 1600, static_cast<float>(size.y) / 900) *
                 10) /
      10;
  return std::max({1.0F, ImGui_ImplGlfw_GetContentScaleForWindow(window), by_size});
}

}  // namespace

Gui::Gui(const GlWindow& window) : window_(window.get()) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // An idle window draws nothing.
  for (const Face face : {Face::regular, Face::bold, Face::mono}) add_typeface(*io.Fonts, face);
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Gui::begin_frame(Theme theme) {
  if (const std::pair wanted{theme, scale_for(window_)}; styled_for_ != wanted) {
    styled_for_ = wanted;
    ImGuiStyle style;
    (theme == Theme::dark ? ImGui::StyleColorsDark : ImGui::StyleColorsLight)(&style);
    set_colours(style, style_of(theme));
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 2};
    style.ItemSpacing = {6, 4};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 4;
    style.ScrollbarSize = 11;
    style.FrameBorderSize = 1;
    style.DisabledAlpha = 0.5F;
    style.ScaleAllSizes(wanted.second);
    style.FontSizeBase = 20;
    style.FontScaleDpi = wanted.second;
    ImGui::GetStyle() = style;
  }
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Gui::render() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Gui::has_input() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

void Gui::close_lists() { ImGui::ClosePopupsExceptModals(); }

void begin_fixed(const char* name, const Box& box, ImGuiWindowFlags flags,
                 std::optional<glm::vec2> padding) {
  ImGui::SetNextWindowPos(to_imgui(box.min));
  ImGui::SetNextWindowSize(to_imgui(max(box.size(), 1.0F)));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                      padding ? to_imgui(*padding) : ImGui::GetStyle().WindowPadding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(3);
}

void draw_rule(glm::vec2 from, glm::vec2 to) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRectFullScreen();
  list.AddRectFilled(to_imgui(from), to_imgui(max(to, from + rule_width())),
                     ImGui::GetColorU32(ImGuiCol_Border));
  list.PopClipRect();
}

bool begin_dialog(const char* title, bool opens, glm::vec2 size) {
  if (opens) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(to_imgui(min(size, to_glm(ImGui::GetIO().DisplaySize))));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3F));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.6F), em(0.3F)});
  const bool open =
      ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar(2);
  return open;
}

WithFace::WithFace(Face face, float relative_size) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)],
                  ImGui::GetStyle().FontSizeBase * relative_size);
}

}  // namespace dim3viz
