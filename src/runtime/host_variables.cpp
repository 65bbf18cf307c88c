#include "runtime/host_variables.h"

#include <dwarf.h>
#include <libdwarf.h>
#include <link.h>
#include <unwind.h>

#include <map>
#include <memory>
#include <vector>

namespace dim3viz::runtime {
namespace {

/// A variable on the stack. Its address counts from its function's frame.
struct StackVariable {
  HostObject object;
  std::uint64_t scope_start = 0, scope_end = 0;  ///< The code in which it lives.
};

/// Variables whose place or size is not plain are left out.
class VariableTable {
 public:
  VariableTable() {
    // The first object is the program itself.
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t, void* base) {
          *static_cast<std::uint64_t*>(base) = object->dlpi_addr;
          return 1;
        },
        &base_);
    Dwarf_Error error = nullptr;
    if (dwarf_init_path(
            "/proc/self/exe", nullptr, 0, DW_GROUPNUMBER_ANY, [](Dwarf_Error, Dwarf_Ptr) {},
            nullptr, &debug_, &error) != DW_DLV_OK)
      return;
    Dwarf_Unsigned wide = 0;
    Dwarf_Half narrow = 0;
    Dwarf_Sig8 signature;
    for (Dwarf_Die unit = nullptr;
         dwarf_next_cu_header_e(debug_, 1, &unit, &wide, &narrow, &wide, &narrow, &narrow, &narrow,
                                &signature, &wide, &wide, &narrow, nullptr) == DW_DLV_OK;)
      read_children(own(unit), {});
    dwarf_finish(debug_);
  }

  std::map<std::uint64_t, HostObject> statics;                      ///< By address.
  std::map<std::uint64_t, std::vector<StackVariable>> by_function;  ///< By where its code starts.

 private:
  using Entry = std::unique_ptr<Dwarf_Die_s, void (*)(Dwarf_Die)>;
  using Attribute = std::unique_ptr<Dwarf_Attribute_s, void (*)(Dwarf_Attribute)>;

  struct Scope {
    std::uint64_t function = 0, start = 0, end = 0;
  };

  static Entry own(Dwarf_Die entry) { return {entry, dwarf_dealloc_die}; }

  static Dwarf_Half tag_of(const Entry& entry) {
    Dwarf_Half tag = 0;
    dwarf_tag(entry.get(), &tag, nullptr);
    return tag;
  }

  static Attribute attribute_of(const Entry& entry, Dwarf_Half name) {
    Dwarf_Attribute attribute = nullptr;
    dwarf_attr(entry.get(), name, &attribute, nullptr);
    return {attribute, dwarf_dealloc_attribute};
  }

  static std::optional<std::uint64_t> number_of(const Entry& entry, Dwarf_Half name) {
    const Attribute attribute = attribute_of(entry, name);
    Dwarf_Unsigned number = 0;
    if (!attribute || dwarf_formudata(attribute.get(), &number, nullptr) != DW_DLV_OK)
      return std::nullopt;
    return number;
  }

  Entry target_of(const Entry& entry, Dwarf_Half name) const {
    const Attribute attribute = attribute_of(entry, name);
    Dwarf_Off offset = 0;
    Dwarf_Die target = nullptr;
    if (attribute && dwarf_global_formref(attribute.get(), &offset, nullptr) == DW_DLV_OK)
      dwarf_offdie_b(debug_, offset, 1, &target, nullptr);
    return own(target);
  }

  template <class Visit>
  static void for_each_child(const Entry& parent, const Visit& visit) {
    Dwarf_Die next = nullptr;
    for (int found = dwarf_child(parent.get(), &next, nullptr); found == DW_DLV_OK;) {
      const Entry child = own(next);
      visit(child);
      found = dwarf_siblingof_c(child.get(), &next, nullptr);
    }
  }

  /// 0 if it is not known.
  std::uint64_t size_of(const Entry& type) const {
    if (!type) return 0;
    if (const auto size = number_of(type, DW_AT_byte_size)) return *size;
    std::uint64_t size = size_of(target_of(type, DW_AT_type));
    if (tag_of(type) == DW_TAG_array_type) {
      for_each_child(type, [&](const Entry& axis) {
        size *= number_of(axis, DW_AT_upper_bound).value_or(-1) + 1;
      });
    }
    return size;
  }

  void read_variable(const Entry& variable, Scope scope) {
    const Attribute location = attribute_of(variable, DW_AT_location);
    Dwarf_Loc_Head_c head = nullptr;
    Dwarf_Unsigned count = 0, length = 0;
    Dwarf_Ptr text = nullptr;
    if (!location || dwarf_formexprloc(location.get(), &length, &text, nullptr) != DW_DLV_OK ||
        dwarf_get_loclist_c(location.get(), &head, &count, nullptr) != DW_DLV_OK)
      return;
    Dwarf_Small kind = 0, operation = 0;
    Dwarf_Unsigned unused = 0, operations = 0, operand = 0;
    Dwarf_Bool lacks_address = 0;
    Dwarf_Locdesc_c formula = nullptr;
    if (dwarf_get_locdesc_entry_d(head, 0, &kind, &unused, &unused, &lacks_address, &unused,
                                  &unused, &operations, &formula, &kind, &unused, &unused,
                                  nullptr) == DW_DLV_OK &&
        operations == 1)
      dwarf_get_location_op_value_c(formula, 0, &operation, &operand, &unused, &unused, &unused,
                                    nullptr);
    dwarf_dealloc_loc_head_c(head);

    const Entry origin = target_of(variable, DW_AT_abstract_origin);
    const Entry& declared = origin ? origin : variable;
    const Entry type = target_of(declared, DW_AT_type);
    char* name = nullptr;
    dwarf_diename(declared.get(), &name, nullptr);
    HostObject object{operand, size_of(type), name != nullptr ? name : "",
                      type && tag_of(type) == DW_TAG_pointer_type};
    if (object.bytes == 0) return;
    if (operation == DW_OP_addr) {
      object.address += base_;
      statics[object.address] = object;
    } else if (operation == DW_OP_fbreg && scope.end != 0) {
      by_function[scope.function].push_back({object, scope.start, scope.end});
    }
  }

  void read_children(const Entry& parent, Scope scope) {
    for_each_child(parent, [&](const Entry& child) {
      const Dwarf_Half tag = tag_of(child);
      if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
        return read_variable(child, scope);
      if (tag == DW_TAG_namespace) return read_children(child, {});
      if (tag != DW_TAG_subprogram && tag != DW_TAG_lexical_block &&
          tag != DW_TAG_inlined_subroutine)
        return;
      Dwarf_Addr start = 0;
      dwarf_lowpc(child.get(), &start, nullptr);
      const std::uint64_t length = number_of(child, DW_AT_high_pc).value_or(0);
      start += base_;
      const std::uint64_t function = tag != DW_TAG_subprogram ? scope.function
                                     : length != 0            ? start
                                                              : 0;
      read_children(child, {function, start, length != 0 && function != 0 ? start + length : 0});
    });
  }

  Dwarf_Debug debug_ = nullptr;
  std::uint64_t base_ = 0;
};

struct StackFrame {
  std::uint64_t code = 0, bottom = 0;
};

std::vector<StackFrame> stack_frames() {
  std::vector<StackFrame> frames;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* all) {
        static_cast<std::vector<StackFrame>*>(all)->push_back(
            {_Unwind_GetIP(frame) - 1, _Unwind_GetCFA(frame)});
        return _URC_NO_REASON;
      },
      &frames);
  return frames;
}

}  // namespace

std::optional<HostObject> host_variable_at(std::uint64_t address) {
  static const VariableTable& table = *new VariableTable;
  if (const auto next = table.statics.upper_bound(address); next != table.statics.begin()) {
    const HostObject& object = std::prev(next)->second;
    if (address - object.address < object.bytes) return object;
  }
  const std::vector<StackFrame> frames = stack_frames();
  for (std::size_t i = 0; i + 1 < frames.size(); ++i) {
    const auto next = table.by_function.upper_bound(frames[i].code);
    if (next == table.by_function.begin()) continue;
    for (auto [object, start, end] : std::prev(next)->second) {
      // GCC counts from the top of the frame, which is the bottom of its caller's.
      object.address += frames[i + 1].bottom;
      if (frames[i].code - start < end - start && address - object.address < object.bytes)
        return object;
    }
  }
  return std::nullopt;
}

}  // namespace dim3viz::runtime
