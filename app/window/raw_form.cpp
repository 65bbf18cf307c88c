#include "app/window/raw_form.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

bool size_control(Size3& size) {
  const std::uint64_t least = 1, most = longest_volume_axis;
  labelled("Size");
  const bool changed = ImGui::DragScalarN("##size", ImGuiDataType_U64, &size, 3, 0.2F, &least,
                                          &most, nullptr, ImGuiSliderFlags_AlwaysClamp);
  tooltip(
      "Voxels along x, y and z. Drag, or double-click to type. If the picture slants, x is nearly "
      "right.");
  return changed;
}

bool type_control(VoxelType& type) {
  const VoxelType before = type;
  labelled("Type");
  if (begin_list("##type", std::string(name_of(type)))) {
    for (int i = 0; i <= static_cast<int>(VoxelType::boolean); ++i) {
      const auto option = static_cast<VoxelType>(i);
      if (ImGui::Selectable(std::string(name_of(option)).c_str(), option == type)) type = option;
    }
    ImGui::EndCombo();
  }
  return type != before;
}

bool order_control(bool& big_endian) {
  labelled("Byte order");
  const bool before = big_endian;
  constexpr std::array names{"Little-endian", "Big-endian"};
  if (begin_list("##order", names.at(big_endian ? 1 : 0))) {
    for (const bool big : {false, true}) {
      if (ImGui::Selectable(names.at(big ? 1 : 0), big == big_endian)) big_endian = big;
    }
    ImGui::EndCombo();
  }
  return big_endian != before;
}

bool bytes_control(const char* label, std::uint64_t& bytes, std::uint64_t step,
                   std::string_view help) {
  labelled(label);
  ImGui::PushID(label);
  const bool changed = ImGui::InputScalar("##bytes", ImGuiDataType_U64, &bytes, &step);
  ImGui::PopID();
  tooltip(help);
  return changed;
}

/// Shows the bytes from one row or slice to the next, even where `pitch` leaves them unsaid.
bool pitch_control(const char* label, std::uint64_t& pitch, std::uint64_t unpadded,
                   std::uint64_t step, std::string_view help) {
  std::uint64_t shown = pitch != 0 ? pitch : unpadded;
  if (!bytes_control(label, shown, step, help)) return false;
  pitch = shown > unpadded ? shown : 0;
  return true;
}

}  // namespace

void RawForm::start(const std::filesystem::path& file) {
  std::error_code error;
  const std::uint64_t length = file_size(file, error);
  const RawFormat format = raw_format_in_name(file).value_or(guess_raw_format(error ? 0 : length));
  request_ = {file, format, format.size.z / 2};
  notation_ = print_raw_format(format);
  typing_ = {};
}

bool RawForm::draw_controls() {
  RawFormat& format = request_.format;
  bool changed = size_control(format.size);
  changed |= type_control(format.type);
  changed |= order_control(format.big_endian);
  if (std::uint64_t offset = format.offset.value_or(0);
      bytes_control("Offset", offset, 1, "Bytes before the first voxel.")) {
    format.offset = offset;
    changed = true;
  }
  const std::uint64_t width = size_of(format.type);
  changed |= pitch_control("Row pitch", format.row_pitch, format.size.x * width, width,
                           "Bytes from one row to the next: the pitch that cudaMalloc3D returned.");
  const std::uint64_t row = std::max(format.row_pitch, format.size.x * width);
  changed |= pitch_control("Slice pitch", format.slice_pitch, row * format.size.y, row,
                           "Bytes from one slice to the next.");
  return changed;
}

void RawForm::draw_slice_control() {
  const std::uint64_t first = 0,
                      last =
                          std::min<std::uint64_t>(request_.format.size.z, longest_volume_axis) - 1;
  labelled("Slice " + std::to_string(request_.slice));
  ImGui::SliderScalar("##slice", ImGuiDataType_U64, &request_.slice, &first, &last, "",
                      ImGuiSliderFlags_NoInput);
}

bool RawForm::draw(const std::filesystem::path& file, bool focus) {
  request_.file = file;
  const float side = 8 * ImGui::GetFrameHeightWithSpacing() - ImGui::GetStyle().ItemSpacing.y;
  preview_.draw(request_, side);
  ImGui::SameLine(0, em(0.8F));
  ImGui::BeginChild("controls", {0, side}, ImGuiChildFlags_NavFlattened,
                    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  const std::uint64_t depth = request_.format.size.z;
  const auto adopt = [&] {
    typing_.attempt([&] { request_.format = parse_raw_format(notation_); });
  };
  labelled("Layout");
  if (focus) ImGui::SetKeyboardFocusHere();
  const bool entered = ImGui::InputTextWithHint(
      "##raw", "such as 32,32,32:uint8", &notation_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited()) adopt();
  if (draw_controls()) {
    notation_ = print_raw_format(request_.format);
    adopt();
  }
  if (request_.format.size.z != depth) request_.slice = request_.format.size.z / 2;
  draw_slice_control();
  ImGui::EndChild();

  // A fixed height, so that the controls stay under the pointer as the verdict changes.
  ImGui::BeginChild("verdict", {0, 3 * ImGui::GetTextLineHeight()}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_NoBackground);
  const std::string& problem = typing_.is_error ? typing_.text : preview_.problem();
  ImGui::TextWrapped(
      "%s", problem.empty() ? "Adjust these until the slice looks right." : problem.c_str());
  ImGui::EndChild();
  return entered;
}

std::optional<RawFormat> RawForm::format() const {
  if (typing_.is_error || (preview_.is_ready_for(request_) && !preview_.problem().empty()))
    return std::nullopt;
  return request_.format;
}

}  // namespace dim3viz
