#pragma once

// What a kernel takes, in the names and types of its source.

#include "ptx/module.h"

namespace dim3viz::ptx {

/// A C++ type as the numbers in it. Pointers and bit fields inside it are left out.
struct Element {
  struct Component {
    std::uint64_t offset = 0;
    Type type;  ///< `pred` for `bool`.
  };

  std::string name;
  std::uint64_t size = 1;
  std::vector<Component> components;
};

/// A parameter, a field of one (`m.width`), or a `__device__` or `__constant__` variable.
struct Input {
  enum Kind : std::uint8_t { value, buffer, variable };

  /// How the kernel uses a texture, a surface or a tensor map.
  struct Image {
    /// A table is for `tex1Dfetch`.
    enum Kind : std::uint8_t { texture, table, surface, tensor_map };

    Kind kind = texture;
    int dimensions = 1;
  };

  std::string name;
  Kind kind = value;
  Element element;                     ///< For a buffer, what it points to.
  std::uint64_t count = 1;             ///< Elements of a value or variable that is an array.
  bool read_only = false;              ///< `const T*` or `__constant__`
  unsigned index = 0;                  ///< Of the parameter, or in `Module::variables`.
  std::uint64_t offset = 0;            ///< Within the parameter.
  std::vector<std::uint64_t> extents;  ///< Of an array, as declared: {16, 17} for `[16][17]`.
  std::optional<Image> image;          ///< For a buffer that is one.

  bool is_tensor_map() const { return image && image->kind == Image::tensor_map; }

  /// "const float*", "int[8]"
  std::string type_name() const;
};

struct Kernel {
  std::string name;       ///< `shapes::fill<float, 8>`
  std::string signature;  ///< With its parameters' types, if its symbol has them.
  std::string symbol;
  std::vector<Input> inputs;
  std::vector<Input> shared;  ///< Its `__shared__` variables, named as their regions are.
};

/// The kernels of `module`. Names and types come from `described`, the same source compiled with
/// `-G`. Without debugging information they are `param_0` and so on, typed by how they are used.
std::vector<Kernel> list_kernels(const Module& module, const Module& described);

/// By name, as much of it as tells it from the others; the only one if `name` is empty. Throws
/// std::invalid_argument, listing the choices.
const Kernel& find_kernel(const std::vector<Kernel>& kernels, std::string_view name);

/// `tile` for the symbol of `kernel(float*)::tile`.
std::string plain_name(const std::string& symbol);

}  // namespace dim3viz::ptx
