#pragma once

#include "views/memory/memory_settings.h"
#include "views/schedule/schedule_view.h"

namespace dim3viz::test {

/// For `Scene::own`.
template <class... Settings>
ViewSettings own_settings(const Settings&... settings) {
  ViewSettings own;
  ((own.of<Settings>() = settings), ...);
  return own;
}

}  // namespace dim3viz::test
