#include "scene/field_parts.h"
#include "views/mapping/mapping_view.h"

namespace dim3viz {

std::vector<Field> mapping_fields() {
  return {
      {"shade", "Shade by", Section::view,
       "Colour the data by what happens to it, or by --colour of its thread",
       choice(MEMBER(shade),
              {{"auto", "Automatic"}, {"role", "What happens"}, {"thread", "Its thread"}})},
  };
}

}  // namespace dim3viz
