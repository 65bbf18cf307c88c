#include "volume/dicom_file.h"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcfcache.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/oflog.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "volume/input.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t most_images = 1U << 20U;

void start_library() {
  static const bool has_dictionary = [] {
    OFLog::configure(OFLogger::OFF_LOG_LEVEL);
    // Software that does not know an attribute passes it on as bytes.
    dcmEnableUnknownVRConversion.set(OFTrue);
    DcmRLEDecoderRegistration::registerCodecs();
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    return dcmDataDict.isDictionaryLoaded();
  }();
  if (!has_dictionary) {
    throw std::runtime_error("DCMTK cannot find its dictionary. Set DCMDICTPATH to its dicom.dic.");
  }
}

std::string text(DcmItem& item, const DcmTagKey& tag) {
  OFString value;
  item.findAndGetOFString(tag, value);
  return {value.c_str(), value.size()};
}

/// Every finite value, whichever way numbers are written in this element.
std::vector<double> reals(DcmItem* item, const DcmTagKey& tag, bool nested = false) {
  OFString joined;
  if (item == nullptr || item->findAndGetOFStringArray(tag, joined, nested).bad()) return {};
  std::vector<double> values;
  for (std::string_view rest(joined.c_str()); !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find('\\'));
    const auto value = to_number<double>(trimmed(word));
    if (!value || !(std::abs(*value) < 1e30)) return {};
    values.push_back(*value);
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return values;
}

unsigned whole(DcmItem& item, const DcmTagKey& tag, unsigned absent) {
  const auto values = reals(&item, tag);
  return values.empty() ? absent : static_cast<unsigned>(std::clamp(values.front(), 0.0, 4e9));
}

/// An attribute of one frame may be the frame's own, shared by all, or the file's.
struct Attributes {
  DcmItem *own, *shared, *file;

  std::vector<double> find(const DcmTagKey& tag, std::size_t count) const {
    for (DcmItem* item : {own, shared, file}) {
      if (auto values = reals(item, tag, item != file); values.size() == count) return values;
    }
    return {};
  }

  double first(std::initializer_list<DcmTagKey> tags, double absent) const {
    for (const DcmTagKey& tag : tags) {
      if (const auto values = find(tag, 1); !values.empty() && values.front() != 0)
        return values.front();
    }
    return absent;
  }
};

DicomImage read_image(const Attributes& attributes) {
  DicomImage image;
  if (const auto v = attributes.find(DCM_ImagePositionPatient, 3); !v.empty())
    image.position = {v[0], v[1], v[2]};
  if (const auto v = attributes.find(DCM_ImageOrientationPatient, 6); !v.empty()) {
    const glm::dvec3 row(v[0], v[1], v[2]), column(v[3], v[4], v[5]);
    if (length(cross(row, column)) > 0.1) image.orientation = {normalize(row), normalize(column)};
  }
  // The distance between rows comes first.
  for (const DcmTagKey& tag : {DCM_ImagerPixelSpacing, DCM_PixelSpacing}) {
    if (const auto v = attributes.find(tag, 2); !v.empty() && v[0] > 0 && v[1] > 0)
      image.spacing = {v[1], v[0], 1};
  }
  image.spacing.z = attributes.first({DCM_SpacingBetweenSlices, DCM_SliceThickness}, 1);
  image.slope = attributes.first({DCM_RescaleSlope, DCM_DoseGridScaling}, 1);
  image.intercept = attributes.first({DCM_RescaleIntercept}, 0);
  image.time = attributes.first(
      {DCM_TemporalPositionIndex, DCM_TemporalPositionIdentifier, DCM_TriggerTime}, 0);
  return image;
}

/// The frames of a file without functional groups: a film, or slices that follow the first.
std::vector<DicomImage> read_plain_frames(DcmDataset& data, DicomImage first, std::uint32_t count) {
  const glm::dvec3 normal = first.orientation
                                ? cross((*first.orientation)[0], (*first.orientation)[1])
                                : glm::dvec3(0, 0, 1);
  const auto has = [&](const DcmTagKey& tag) { return data.tagExistsWithValue(tag) != OFFalse; };
  // Nuclear medicine numbers each frame's slice, time, energy and detector.
  const auto slices = reals(&data, DCM_SliceVector);
  const bool planar = slices.empty() && !has(DCM_AngularViewVector) &&
                      (has(DCM_TimeSliceVector) || has(DCM_TimeSlotVector) ||
                       has(DCM_DetectorVector) || has(DCM_EnergyWindowVector));
  const bool film = slices.empty() && (planar || has(DCM_FrameTime) || has(DCM_FrameTimeVector));
  auto offsets = reals(&data, DCM_GridFrameOffsetVector);
  if (slices.size() == count) {
    offsets = slices;
    for (double& offset : offsets) offset *= first.spacing.z;
  }
  if (count > 1 && !first.position) first.position = glm::dvec3(0);
  std::vector<DicomImage> images(count, first);
  for (std::uint32_t i = 1; i < count; ++i) {
    images[i].index = i;
    if (!film)
      *images[i].position +=
          normal * (offsets.size() == count ? offsets[i] - offsets[0] : i * first.spacing.z);
  }
  return images;
}

std::vector<DicomImage> read_images(DcmDataset& data, std::uint32_t count) {
  DcmItem* shared = nullptr;
  data.findAndGetSequenceItem(DCM_SharedFunctionalGroupsSequence, shared);
  DcmSequenceOfItems* groups = nullptr;
  data.findAndGetSequence(DCM_PerFrameFunctionalGroupsSequence, groups);
  if (groups == nullptr || groups->card() < count) {
    // A reconstructed SPECT has its position and orientation there. Its projections have none.
    if (shared == nullptr && !data.tagExistsWithValue(DCM_AngularViewVector))
      data.findAndGetSequenceItem(DCM_DetectorInformationSequence, shared);
    return read_plain_frames(data, read_image({nullptr, shared, &data}), count);
  }
  std::vector<DicomImage> images;
  DcmObject* own = nullptr;
  for (std::uint32_t i = 0; i < count; ++i) {
    own = groups->nextInContainer(own);
    images.push_back(read_image({static_cast<DcmItem*>(own), shared, &data}));
    images.back().index = i;
  }
  return images;
}

std::optional<VoxelType> voxel_type(DcmDataset& data) {
  if (whole(data, DCM_SamplesPerPixel, 1) != 1) return std::nullopt;
  const unsigned bits = whole(data, DCM_BitsAllocated, 0);
  if (bits == 1) return VoxelType::boolean;
  // Only integer pixels have a representation.
  const unsigned representation = whole(data, DCM_PixelRepresentation, bits >= 32 ? 2 : 0);
  constexpr std::array kinds{"uint", "int", "float"};
  return find_voxel_type(fmt::format("{}{}", kinds.at(std::min(representation, 2U)), bits));
}

/// Loads all that comes before the pixels, and returns how far into the file they start.
std::uint64_t load_header(const fs::path& path, const std::string& subject, DcmFileFormat& file) {
  start_library();
  DcmInputFileStream stream(path.c_str());
  file.transferInit();
  const OFCondition status =
      file.readUntilTag(stream, EXS_Unknown, EGL_noChange, DCM_MaxReadLength, DCM_FloatPixelData);
  file.transferEnd();
  if (status.good()) return static_cast<std::uint64_t>(stream.tell());
  throw std::runtime_error(fmt::format(
      "{} has a truncated or damaged DICOM header ({}; {} found). Copy or download it again.",
      subject, status.text(), counted(file_size(path), "byte")));
}

/// DCMTK says only that a stream ended, so the pixels' declared length is worked out here.
void require_pixels(const fs::path& path, const std::string& subject, Progress& progress) {
  DcmFileFormat file;
  const std::uint64_t start = load_header(path, subject, file);
  DcmDataset& data = *file.getDataset();
  const DcmXfer syntax(data.getOriginalXfer());
  if (syntax.getStreamCompression() != ESC_none) return;
  Input input(path, progress, subject);
  const auto require = [&](Count end, std::string_view bound) {
    if (end > input.length().value_or(0))
      truncated(subject, std::string(bound) + counted(end, "byte"), input.length().value_or(0));
  };
  if (!syntax.usesEncapsulatedFormat()) {
    const Count bits = Count{whole(data, DCM_Rows, 0)} * whole(data, DCM_Columns, 0) *
                       whole(data, DCM_NumberOfFrames, 1) * whole(data, DCM_BitsAllocated, 0);
    return require(start + ceil_div<Count>(bits, 8), "");
  }
  // Each fragment is a tag and a length. An empty one with another tag ends the list.
  input.skip(start);
  for (std::array<std::uint32_t, 2> item{0xe000fffe, 0}; item[0] == 0xe000fffe;) {
    require(input.position() + item[1] + sizeof item, "at least ");
    input.skip(item[1]);
    input.read({reinterpret_cast<char*>(item.data()), sizeof item});
  }
}

void require_decodable(DcmDataset& data, const std::string& subject) {
  const DcmXfer syntax(data.getOriginalXfer());
  if (syntax.usesEncapsulatedFormat() &&
      !DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit)) {
    throw std::runtime_error(
        fmt::format("{} is compressed as {}, which dim3viz does not decode. Decompress it first, "
                    "as `gdcmconv --raw` does.",
                    subject, syntax.getXferName()));
  }
  if (syntax.getByteOrder() == EBO_BigEndian && whole(data, DCM_BitsAllocated, 0) > 16 &&
      data.tagExists(DCM_PixelData)) {
    throw std::runtime_error(subject +
                             " has big-endian pixels of over 16 bits, which different programs "
                             "store in different orders. Export it as little-endian.");
  }
}

/// Drops the bits around the stored ones, and extends the sign.
template <class T>
void keep_stored_bits(std::span<std::byte> bytes, unsigned stored, unsigned high) {
  if constexpr (std::is_integral_v<T>) {
    constexpr unsigned bits = 8 * sizeof(T);
    if (stored == 0 || stored >= bits) return;
    if (high >= bits || high + 1 < stored) high = stored - 1;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
      T value{};
      std::memcpy(&value, &bytes[at], sizeof value);
      value = static_cast<T>(static_cast<T>(value << (bits - 1 - high)) >> (bits - stored));
      std::memcpy(&bytes[at], &value, sizeof value);
    }
  }
}

}  // namespace

DicomHeader read_dicom_header(const fs::path& path, const std::string& subject) {
  DcmFileFormat file;
  load_header(path, subject, file);
  DcmDataset& data = *file.getDataset();
  DicomHeader header{.series = text(data, DCM_SeriesInstanceUID),
                     .description = text(data, DCM_SeriesDescription),
                     .instance = text(data, DCM_SOPInstanceUID),
                     .number = Attributes{nullptr, nullptr, &data}.first({DCM_InstanceNumber}, 0),
                     .size = {whole(data, DCM_Columns, 0), whole(data, DCM_Rows, 0), 1},
                     .type = voxel_type(data)};
  const std::uint32_t count = std::max(whole(data, DCM_NumberOfFrames, 1), 1U);
  if (count > most_images) {
    throw std::runtime_error(fmt::format("{} declares {}, but the limit is {}. Split it.", subject,
                                         counted(count, "image"), grouped(most_images)));
  }
  if (product(header.size) > 0) header.images = read_images(data, count);
  return header;
}

struct DicomPixels::State {
  std::string subject;
  Progress& progress;
  DcmFileFormat file;
  DcmFileCache cache;
  DcmElement* pixels = nullptr;
  std::uint32_t next = 0, fragment = 0;
  std::vector<std::uint8_t> buffer;

  DcmDataset& data() { return *file.getDataset(); }

  void check(const OFCondition& status) {
    if (status.good()) return;
    const DcmXfer syntax(data().getOriginalXfer());
    throw std::runtime_error(fmt::format(
        "{} has pixels that cannot be decoded ({}: {}). If it is whole, decompress it first, as "
        "`gdcmconv --raw` does.",
        subject, syntax.getXferName(), status.text()));
  }

  /// Images of single bits follow each other with no padding, lowest bit first.
  void read_bits(std::uint64_t index, std::span<std::byte> into) {
    const std::uint64_t first = index * into.size();
    buffer.resize(ceil_div<std::uint64_t>(first % 8 + into.size(), 8));
    check(pixels->getPartialValue(buffer.data(), static_cast<Uint32>(first / 8),
                                  static_cast<Uint32>(buffer.size()), &cache));
    for (std::uint64_t bit = first % 8; std::byte& voxel : into) {
      voxel = static_cast<std::byte>(buffer[bit / 8] >> (bit % 8) & 1);
      ++bit;
    }
  }

  void decode(std::uint32_t index, std::span<std::byte> into) {
    buffer.resize(round_up<std::size_t>(into.size(), 2));
    const auto frame = [&](std::uint32_t which) {
      progress.check();
      OFString colour_model;
      return pixels->getUncompressedFrame(&data(), which, fragment, buffer.data(),
                                          static_cast<Uint32>(buffer.size()), colour_model, &cache);
    };
    const std::uint32_t resume = fragment;
    if (index != next) fragment = 0;
    OFCondition status = frame(index);
    if (status.bad() && index != next) {
      // Without an offset table, a frame of many fragments is found by decoding those before it.
      fragment = resume;
      do status = frame(next++);
      while (status.good() && next <= index);
    }
    check(status);
    next = index + 1;
    std::memcpy(into.data(), buffer.data(), into.size());
  }
};

DicomPixels::DicomPixels(const fs::path& path, std::string subject, Progress& progress)
    : state_(std::make_unique<State>(std::move(subject), progress)) {
  require_pixels(path, state_->subject, progress);
  // Long values stay on disk until they are asked for.
  const OFCondition status = state_->file.loadFile(path.c_str());
  for (const DcmTagKey& tag : {DCM_PixelData, DCM_FloatPixelData, DCM_DoubleFloatPixelData}) {
    if (state_->pixels == nullptr) state_->data().findAndGetElement(tag, state_->pixels);
  }
  state_->check(status);
  require_decodable(state_->data(), state_->subject);
  if (state_->pixels == nullptr) state_->check(EC_TagNotFound);
}

DicomPixels::~DicomPixels() = default;

void DicomPixels::read(std::uint32_t index, std::span<std::byte> into) {
  DcmDataset& data = state_->data();
  const VoxelType type = voxel_type(data).value_or(VoxelType::uint8);
  if (type == VoxelType::boolean) return state_->read_bits(index, into);
  if (state_->pixels->getTag() == DCM_PixelData) {
    state_->decode(index, into);
  } else {
    state_->check(
        state_->pixels->getPartialValue(into.data(), static_cast<Uint32>(index * into.size()),
                                        static_cast<Uint32>(into.size()), &state_->cache));
  }
  with_type(type, [&](auto zero) {
    keep_stored_bits<decltype(zero)>(into, whole(data, DCM_BitsStored, 0),
                                     whole(data, DCM_HighBit, 0));
  });
}

}  // namespace dim3viz
