#pragma once

// The transfer function that a scene's settings amount to, for one volume.

#include "figure/volume_picture.h"
#include "subject/loaded_volume.h"

namespace dim3viz {

struct TransferFunction {
  double low = 0;  ///< The window, as fractions of the volume's range.
  double high = 1;
  OpacityCurve curve;
  Ramp colours;
};

TransferFunction transfer_function(const VolumeSettings& settings, const LoadedVolume& volume);

/// Sets the window to these fractions of the volume's range.
void set_window(VolumeSettings& settings, const LoadedVolume& volume, double low, double high);

/// A value with as many digits as tell it from one `apart` away.
std::string value_label(double value, double apart);

}  // namespace dim3viz
