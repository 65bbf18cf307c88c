#pragma once

// A recording as one file. docs/recordings.md describes the format.

#include "base/output_file.h"
#include "recording/recording.h"

namespace dim3viz {

/// Raise this when the format changes, and keep reading the older ones.
inline constexpr unsigned recording_version = 2;

/// No recording's file is larger.
inline constexpr std::size_t largest_recording = 256U << 20U;

/// By its first bytes, or by a name that ends in `.recording`.
bool is_recording_file(const std::filesystem::path& path);

/// The caller commits `file`. These throw std::runtime_error.
void save_recording(const Recording& recording, OutputFile& file);
void save_recording(const Recording& recording, const std::filesystem::path& path);

/// All the indices and sizes in the result have been checked. Throws std::invalid_argument, with
/// the file's name, the cause and the fix.
Recording load_recording(const std::filesystem::path& path);

/// The same for a file's bytes. Messages leave naming the file to the caller.
std::string encode_recording(const Recording& recording);
Recording decode_recording(std::string_view bytes);

}  // namespace dim3viz
