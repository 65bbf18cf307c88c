#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "views/subject.h"

namespace dim3viz {

/// A scene as the command line gives it.
struct SceneOptions {
  std::string file;
  std::map<std::string, std::string, std::less<>> values;  ///< By field name.
};

/// Builds the scene, and loads its volume if it has one.
Subject load_subject(const SceneOptions& options);

/// Runs `action`, and puts the option's name in front of any complaint about its value.
template <class Action>
void for_option(const std::string& name, const Action& action) {
  try {
    action();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(name + ": " + error.what());
  }
}

}  // namespace dim3viz
