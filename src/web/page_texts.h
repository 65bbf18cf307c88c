#pragma once

// What every web page has, from assets/web.

#include <string_view>

namespace dim3viz::web {

extern const std::string_view page_body, page_style, page_script;

}  // namespace dim3viz::web
