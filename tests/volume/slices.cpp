#include "tests/volume/slices.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcpath.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmjpeg/djencode.h>
#include <dcmtk/dcmjpls/djencode.h>
#include <dcmtk/oflog/oflog.h>
#include <doctest/doctest.h>
#include <tiffio.h>

#include <cstring>

#include "base/text.h"

namespace dim3viz::test {
namespace {

void write_page(TIFF* tiff, std::string pixels, const TiffOptions& options) {
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, options.width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, options.height);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, options.bits);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, options.samples);
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
               options.bits == 16 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
               options.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, options.compression);
  TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 4.0);
  TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 2.0);
  if (!options.description.empty())
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, options.description.c_str());
  const int planes = options.planar ? options.samples : 1;
  const std::size_t row = pixels.size() / static_cast<std::size_t>(planes * options.height);
  if (options.tiled) {
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
    const std::size_t across = TIFFTileRowSize64(tiff);
    for (int top = 0; top < options.height; top += 16) {
      for (int left = 0; left < options.width; left += 16) {
        std::string tile(16 * across, '\0');
        for (int y = top; y < std::min(top + 16, options.height); ++y)
          pixels.copy(&tile[(y - top) * across], across, y * row + left / 16 * across);
        REQUIRE(TIFFWriteTile(tiff, tile.data(), left, top, 0, 0) > 0);
      }
    }
  } else {
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 2);
    for (int i = 0; i < planes * options.height; ++i)
      REQUIRE(TIFFWriteScanline(tiff, &pixels[i * row], i % options.height, i / options.height) >
              0);
  }
  TIFFWriteDirectory(tiff);
}

}  // namespace

std::string write_tiff(const std::string& path, const std::vector<std::string>& pages,
                       const TiffOptions& options) {
  TIFF* tiff = TIFFOpen(path.c_str(), options.mode.c_str());
  for (const std::string& page : pages) {
    write_page(tiff, page, options);
    if (!options.thumbnails) continue;
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    write_page(tiff, "ab", {.width = 1, .height = 1});
  }
  TIFFClose(tiff);
  return path;
}

std::string write_dicom(const std::string& path, const std::string& pixels,
                        const DicomOptions& options) {
  OFLog::configure(OFLogger::OFF_LOG_LEVEL);
  DcmRLEEncoderRegistration::registerCodecs();
  DJEncoderRegistration::registerCodecs();
  DJLSEncoderRegistration::registerCodecs();
  DcmFileFormat file;
  DcmDataset& data = *file.getDataset();
  std::vector<std::string> attributes{
      "SOPClassUID=1.2.840.10008.5.1.4.1.1.2",
      "SOPInstanceUID=1.2." + std::to_string(std::hash<std::string>()(path)),
      "SeriesInstanceUID=1.2.3",
      "Rows=3",
      "Columns=4",
      "SamplesPerPixel=1",
      "PhotometricInterpretation=MONOCHROME2",
      "BitsAllocated=16",
      "BitsStored=16",
      "HighBit=15",
      "PixelRepresentation=1",
      R"(PixelSpacing=2\0.5)",
      R"(ImageOrientationPatient=1\0\0\0\1\0)"};
  attributes.insert(attributes.end(), options.attributes.begin(), options.attributes.end());
  for (const std::string& attribute : attributes)
    REQUIRE(DcmPathProcessor().applyPathWithValue(&data, attribute.c_str()).good());
  std::vector<Uint16> words(pixels.size() / 2);
  std::memcpy(words.data(), pixels.data(), pixels.size());
  data.putAndInsertUint16Array(DCM_PixelData, words.data(), words.size());
  const E_TransferSyntax syntax = DcmXfer(options.syntax.c_str()).getXfer();
  REQUIRE(data.chooseRepresentation(syntax, nullptr).good());
  REQUIRE(
      (options.preamble ? file.saveFile(path.c_str(), syntax) : data.saveFile(path.c_str(), syntax))
          .good());
  return path;
}

}  // namespace dim3viz::test
