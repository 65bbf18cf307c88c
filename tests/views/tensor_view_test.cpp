#include <doctest/doctest.h>
#include <fmt/format.h>

#include <numeric>

#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/random.h"
#include "views/facts/facts.h"
#include "views/tensor/shared_tile.h"
#include "views/tensor/stage_times.h"
#include "views/tensor/tiling.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

Subject rung(const std::string& kernel, const std::string& topic, const char* mode = "optimised") {
  return kernel_subject({{"example", "ladder"},
                         {"kernel", kernel},
                         {"mode", mode},
                         {"view", "tensor"},
                         {"tensor", topic}});
}

TEST_CASE("every element of a product's matrices has exactly one holder") {
  for (const Mma& mma : usual_products()) {
    INFO(mma.name());
    CHECK(mma.exists());
    for (const Mma::Operand of : {Mma::a, Mma::b, Mma::c}) {
      if (!mma.in_registers(of)) continue;
      std::set<std::pair<unsigned, unsigned>> cells;
      for (unsigned i = 0; i < mma.threads() * mma.elements(of); ++i) {
        const auto [row, column] = mma.cell(of, i % mma.threads(), i / mma.threads());
        if (row < mma.rows(of) && column < mma.columns(of)) cells.emplace(row, column);
      }
      CHECK(cells.size() == mma.rows(of) * mma.columns(of));
    }
  }
}

TEST_CASE("no layout puts two pieces in one place, and only plain rows and narrow XORs conflict") {
  constexpr std::array<std::array<unsigned, 4>, 3> ways{{{2, 4, 8, 8}, {1, 1, 1, 1}, {2, 2, 1, 1}}};
  for (std::size_t layout = 0; layout < 6; ++layout) {
    for (std::size_t row_size = 0; row_size < 4; ++row_size) {
      INFO(layout, " ", row_size);
      const SharedTile tile =
          tile_with(static_cast<TileLayout>(layout), {.row_size = row_size, .chunk = 1});
      std::set<std::uint64_t> addresses;
      for (const SharedTile::Piece& piece : tile.pieces) addresses.insert(piece.address);
      CHECK(addresses.size() == tile.pieces.size());
      CHECK(tile.ways() == (layout < ways.size() ? ways.at(layout).at(row_size) : 1));
    }
  }
}

TEST_CASE("a kernel's swizzle is recovered from its trace") {
  for (const char* mode : {"written", "optimised"}) {
    for (const auto& [kernel, mask] : {std::pair{"tensor", 0U}, {"swizzled", 7U}}) {
      const Subject subject = rung(kernel, "swizzle", mode);
      const auto tile = shared_tile_of(TensorCase(subject));
      REQUIRE(tile);
      CHECK(tile->ways() == (mask == 0 ? 8 : 1));
      CHECK(tile->pieces.size() == 64);
      for (const SharedTile::Piece& piece : tile->pieces) {
        REQUIRE(piece.place);
        CHECK(piece.address - tile->pieces[0].address ==
              128 * piece.place->y + 16 * (piece.place->x ^ (piece.place->y & mask)));
      }
    }
  }
}

TEST_CASE("a kernel's tiles and stages are recovered from its trace") {
  const Subject tiles = rung("swizzled", "tiles");
  const auto writers = tiling_of(TensorCase(tiles));
  REQUIRE(writers);
  CHECK(writers->blocks.at(3).first == glm::uvec2(64));
  CHECK(writers->warp.size() == glm::uvec2(32));
  CHECK(filled("{{thread-elements}} {{wave-strips}}", tiles) == "32 4");

  const Subject one = rung("swizzled", "pipeline"), three = rung("pipelined", "pipeline");
  const auto serial = stage_times_of(TensorCase(one)), ahead = stage_times_of(TensorCase(three));
  REQUIRE((serial && ahead));
  CHECK(serial->staging.tiles.at(1).bytes == 16384);
  CHECK(serial->tiles.at(1).issued == serial->tiles[0].done);
  CHECK((ahead->tiles.at(1).issued == 0 && ahead->tiles[1].stage == 1));
  CHECK_FALSE(stage_times_of(TensorCase(rung("tiled", "pipeline"))));
}

TEST_CASE("stages keep the maths busy in proportion, until it never waits") {
  Random random(18);
  for (int i = 0; i < 40; ++i) {
    const auto stages = random.between(1, 8), copy = random.between(50, 2000),
               maths = random.between(50, 2000);
    const Subject subject = kernel_subject({{"view", "tensor"},
                                            {"stages", std::to_string(stages)},
                                            {"copy-cycles", std::to_string(copy)},
                                            {"maths-cycles", std::to_string(maths)}});
    CHECK(stage_times_of(TensorCase(subject)).value().busy ==
          doctest::Approx(std::min(1.0, 1.0 * stages * maths / (copy + maths))));
  }
}

TEST_CASE("every rung of the ladder gives the same product, and both attentions the same mix") {
  const std::vector<double> product = final_values(rung("naive", "tiles"), "c");
  CHECK(std::reduce(product.begin(), product.end()) > 1e6);
  for (const char* kernel : {"tiled", "registers", "tensor", "swizzled", "pipelined"}) {
    const Subject subject = rung(kernel, "tiles");
    CHECK_MESSAGE(final_values(subject, "c") == product, kernel);
    CHECK_FALSE(subject.run->passes[0].trace.has_error());
  }
  const auto mix = [](const char* kernel) {
    return final_values(kernel_subject({{"example", "attention"},
                                        {"kernel", kernel},
                                        {"view", "kernel"},
                                        {"arg", "q=4x12:random\nk=4x12:mod5\nv=4x12:iota"}}),
                        "out");
  };
  const std::vector<double> plain = mix("attention_plain"), tiled = mix("attention_tiled");
  REQUIRE(plain.size() == 48);
  for (std::size_t i = 0; i < plain.size(); ++i)
    CHECK(tiled.at(i) == doctest::Approx(plain[i]).epsilon(1e-5));
}

TEST_CASE("the tensor view is legible wherever its sliders are, and for any kernel") {
  constexpr std::array topics{"fragments", "ldmatrix", "swizzle", "tiles", "order", "pipeline"};
  const auto check = [](const Subject& subject) {
    for (const glm::ivec2 size : {glm::ivec2(1280, 720), {960, 720}})
      CHECK(first_fault(draw(subject, size)) == "");
  };
  Random random(3);
  for (std::size_t i = 0; i < 180; ++i) {
    FieldValues values{{"view", "tensor"}};
    for (const Field& field : tensor_view.fields()) {
      std::string& value = values[std::string(field.name)];
      if (const auto* whole = std::get_if<Whole>(&field.kind)) {
        value = std::to_string(random.between(whole->min, whole->max));
      } else if (const auto* chosen = std::get_if<Choice>(&field.kind)) {
        value =
            chosen->options[random.between(0U, static_cast<unsigned>(chosen->options.size()) - 1)]
                .name;
      } else {
        value = random.between(0, 1) == 0 ? "true" : "false";
      }
    }
    values["tensor"] = topics.at(i % topics.size());
    if (i % 5 == 0) values["beside"] = "--lane 1";
    INFO(i, " ", values["tensor"]);
    check(kernel_subject(values));
  }
  for (const char* topic : topics) {
    INFO(topic);
    for (const char* kernel : {"tiled", "registers", "pipelined"}) check(rung(kernel, topic));
    for (const char* example : {"saxpy", "reduction", "histogram", "stencil", "swizzle"}) {
      INFO(example);
      check(kernel_subject({{"example", example}, {"view", "tensor"}, {"tensor", topic}}));
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
