#pragma once

// The sample is two frames of 4 x 3 x 2 int16 voxels that count up from -5.

#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/files.h"
#include "volume/open.h"

namespace dim3viz::test {

using doctest::Contains;

template <class T>
void put(std::string& bytes, std::size_t at, T value, bool big_endian = false) {
  bytes.resize(std::max(bytes.size(), at + sizeof value));
  std::memcpy(&bytes[at], &value, sizeof value);
  if (big_endian) std::reverse(&bytes[at], &bytes[at] + sizeof value);
}

/// Voxels `first` to `first + count` of the sample.
std::string voxels(int first = 0, int count = 48, bool big_endian = false);
std::string voxels_as_text(int first = 0, int count = 48);

/// Both frames, with the two values of each voxel side by side.
std::string interleaved_voxels();

/// The sample, scaled by 2 and offset by 1.
std::string nifti(int version, bool big);
/// As a stack of two volumes, whose columns, rows and sections follow z, x and y.
std::string mrc(bool big);
std::string npy(const std::string& dictionary, const std::string& data, int version = 1);

std::string gzipped(const std::string& bytes);
std::string zlib_stream(const std::string& bytes);

Volume open(const std::string& path, const char* raw = nullptr, std::uint64_t frame = 0);

/// In storage order.
std::vector<double> values(const Volume& volume);
std::vector<double> counting(double first, std::size_t count);

/// Checks every voxel of every frame, and returns the last frame.
Volume check_sample(const std::string& path, std::uint64_t frames = 2, const char* raw = nullptr);

bool points(const Volume& volume, glm::dvec3 x, glm::dvec3 y, glm::dvec3 z);

}  // namespace dim3viz::test
