#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "export/saved_scene.h"
#include "recording/file.h"
#include "tests/profile/traces.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "timing/summary.h"

namespace dim3viz::test {
namespace {

constexpr std::string_view on_python = R"("pid": 692, "tid": 692)";

std::string traced_call(std::string_view name, int start, int duration, int correlation) {
  return trace_event("cuda_runtime", name, on_python, std::to_string(start),
                     std::to_string(duration), fmt::format(R"("correlation": {})", correlation));
}

std::string traced_work(std::string_view category, std::string_view name, int stream, int start,
                        int duration, int correlation) {
  return trace_event(category, name, fmt::format(R"("pid": 0, "tid": {})", stream),
                     std::to_string(start), std::to_string(duration),
                     fmt::format(R"("correlation": {}, "bytes": 64)", correlation));
}

/// The GPU's events come before their calls, as they do in real traces.
std::vector<std::string> one_traced_step() {
  return {
      trace_event("kernel", "void gemm<float>(float*)", R"("pid": 0, "tid": 7)",
                  "1712867402348030.001", "5.002",
                  R"("device": 0, "stream": 7, "correlation": 12, "registers per thread": 96,
                     "shared memory": 65536, "grid": [4, "2", 1], "block": [128, 1, 1],
                     "occupancy": {"shared memory": 1, "grid": [9, 9, 9]})"),
      trace_event("gpu_memcpy", "Memcpy DtoH (Device -> Pageable)", R"("pid": 0, "tid": 13)",
                  "1712867402348050", "2", R"("stream": 13, "correlation": 13, "bytes": 4096)"),
      trace_event("cuda_runtime", "cudaMemcpyAsync", on_python, "1712867402348045", "10",
                  R"("correlation": 13)"),
      trace_event("cuda_driver", "cuLaunchKernel", on_python, "1712867402348010", "8",
                  R"("correlation": 12)"),
      trace_event("cpu_op", "aten::addmm", on_python, "1712867402348000", "20",
                  R"("name": "other", "ts": 5, "Input Dims": [[2, 3], []])"),
      trace_event("cpu_op", "aten::linear", on_python, "1712867402348000", "25"),
      trace_event("gpu_user_annotation", "step", R"("pid": 0, "tid": 7)", "1712867402348030", "9")};
}

std::string refusal_of_trace(const std::string& text, const std::string& name = "trace.json") try {
  read_trace(text, name);
  return "";
} catch (const std::invalid_argument& error) {
  return error.what();
}

TEST_CASE("pytorch: a launch has its shape, its exact times and its operator") {
  const Recording recording = read_trace(trace_json(one_traced_step()));
  const Activity& activity = *recording.measured;
  CHECK(activity.origin == Activity::Origin::pytorch);
  CHECK(activity.gpu == "Tesla T4: sm_75, sms=40");
  CHECK(activity.notes.empty());
  CHECK(activity.spans.size() == 6);
  CHECK(recording.counts.launches == 1);
  CHECK(recording.counts.copies == 1);

  const std::uint32_t index = span_called(activity, "void gemm<float>(float*)");
  const timed::Span& kernel = activity.spans[index];
  CHECK(kernel.start == 30.001);
  CHECK(kernel.end == 35.003);
  CHECK(activity.tracks[kernel.track].kind == timed::Track::default_stream);
  CHECK(activity.shapes.at(kernel.shape).launch == Launch{{4, 2, 1}, {128, 1, 1}, 65536, 96, true});
  CHECK(kernel.parent == span_called(activity, "cuLaunchKernel"));
  const std::uint32_t addmm = span_called(activity, "aten::addmm");
  CHECK(timed::operator_behind(activity, index) == addmm);
  CHECK(activity.spans[addmm].parent == span_called(activity, "aten::linear"));

  const std::uint32_t copy = span_called(activity, "Memcpy DtoH (Device -> Pageable)");
  CHECK(activity.spans[copy].direction == timed::Direction::to_host);
  CHECK(activity.spans[copy].bytes == 4096);
  CHECK(activity.tracks[activity.spans[copy].track].number == 13);
  CHECK(activity.waits == std::vector<timed::Wait>{{copy, span_called(activity, "cudaMemcpyAsync"),
                                                    timed::Wait::pageable}});
}

TEST_CASE("pytorch: the order of events, the layout and gzip make no difference") {
  std::vector<std::string> events = one_traced_step();
  const auto describe = [](const Recording& recording) {
    const Activity& activity = *recording.measured;
    std::string text;
    for (const timed::Span& span : activity.spans)
      text += fmt::format("{} {} {} {} {}\n", activity.names[span.name], span.start, span.end,
                          span.track, span.parent);
    return text;
  };
  const std::string expected = describe(read_trace(trace_json(events)));
  Random random(5);
  for (int round = 0; round < 10; ++round) {
    for (unsigned i = 1; i < events.size(); ++i) std::swap(events[i], events[random.between(0, i)]);
    std::string text = trace_json(events);
    CHECK(describe(read_trace("\xef\xbb\xbf" + text, "trace.json.gz")) == expected);
    CHECK(describe(read_trace(fmt::format("[{}]", fmt::join(events, ",")))) == expected);
    // The events then lie across the end of a piece.
    std::ranges::replace(text, '\n', ' ');
    text.insert(1, (1U << 18U) - 200 * static_cast<unsigned>(round), ' ');
    CHECK(describe(read_trace(text)) == expected);
  }
}

TEST_CASE("pytorch: traces of 2021, and of the profiler before that, are read") {
  const Activity kineto = *read_trace(R"({"schemaVersion": 1, "traceEvents": [
    {"ph": "X", "cat": "Operator", "name": "aten::conv2d", "pid": 11, "tid": "24", "ts": 100,
     "dur": 50, "args": {"External id": 3}},
    {"ph": "X", "cat": "Runtime", "name": "cudaLaunchKernel", "pid": 11, "tid": "-1441273664",
     "ts": 110, "dur": 5, "args": {"correlation": 627, "external id": 3}},
    {"ph": "X", "cat": "Kernel", "name": "convolve", "pid": 1, "tid": "stream 17", "ts": 120,
     "dur": 9, "args": {"correlation": 627, "grid": [9, 1, 1], "block": [8, 8, 1]}},
    {"ph": "X", "cat": "Kernel", "name": "triton_", "pid": 1, "tid": "stream 17", "ts": 130,
     "dur": 9, "args": {"correlation": 628, "external id": 3}}],
    "computeProperties": [{"id": 1, "name": "V100", "major": 7, "minor": 0,
                           "multiProcessorCount": 80}]})")
                               .measured;
  CHECK(kineto.gpu == "V100");
  REQUIRE(kineto.tracks.size() == 2);
  CHECK(kineto.tracks[1].number == 17);
  CHECK(kineto.tracks[1].device == 1);
  for (const char* kernel : {"convolve", "triton_"})
    CHECK(timed::operator_behind(kineto, span_called(kineto, kernel)) == 0);

  const Recording first = read_trace(R"([
    {"name": "add", "ph": "X", "ts": 101.5, "dur": 134.5, "tid": 1, "pid": "CPU functions"},
    {"name": "add", "ph": "f", "ts": 103, "tid": 0, "pid": "CUDA functions", "cat": "cpu_to_cuda"},
    {"name": "add", "ph": "X", "ts": 103, "dur": 130, "tid": 0, "pid": "CUDA functions"}])");
  CHECK(first.counts.launches == 1);
  CHECK(timed::operator_behind(*first.measured, 1) == 0);
  CHECK(mentions(first.measured->notes.at(0), "old autograd profiler"));
}

TEST_CASE("pytorch: the invalid JSON that the profiler itself writes is read") {
  std::string text =
      trace_json({trace_event("python_function", "torch\\cuda\\__init__.py(219): \x01\xff",
                              on_python, "1", "9"),
                  trace_event("user_annotation", R"({"device": "cpu"})", on_python, "1", "9"),
                  trace_event("user_annotation", R"(a \"quoted\" word)", on_python, "2", "3"),
                  trace_event("gpu_memset", "Memset (Device)", R"("pid": 0, "tid": 7)", "5", "0",
                              R"json("bytes": 4, "memory bandwidth (GB/s)": inf)json")});
  text.insert(text.rfind("trace.json"), "C:\\Users\\");
  const Recording recording = read_trace(text);
  CHECK(recording.measured->names ==
        std::vector<std::string>{R"({"device": "cpu"})", R"(a "quoted" word)", "Memset (Device)"});
  CHECK(recording.counts.memsets == 1);
}

TEST_CASE("pytorch: an event that is dated to 1970 is counted, and spoils no other's time") {
  std::vector<std::string> events = one_traced_step();
  events.insert(events.begin(), traced_work("kernel", "stray", 7, 0, 5, 99));
  const Recording recording = read_trace(trace_json(events));
  const Activity& activity = *recording.measured;
  CHECK(recording.counts.launches == 2);
  CHECK(activity.notes == Words{"Left out for impossible times: 1 event."});
  CHECK(activity.spans[span_called(activity, "void gemm<float>(float*)")].start == 30.001);
}

TEST_CASE("pytorch: waits are listed where they are stated or beyond doubt") {
  const auto stated = [](std::string_view name, std::string_view arguments) {
    return trace_event("cuda_sync", name, R"("pid": 0, "tid": -1)", "1", "1", arguments);
  };
  const Activity activity =
      *read_trace(trace_json({traced_work("kernel", "first", 7, 10, 10, 1),
                              traced_work("kernel", "second", 7, 20, 20, 3),
                              stated("Stream Wait Event",
                                     R"("stream": 13, "correlation": 4, "wait_on_stream": 7,
                                               "wait_on_cuda_event_record_corr_id": 2)"),
                              traced_work("kernel", "third", 13, 21, 9, 5),
                              traced_call("cudaStreamSynchronize", 8, 33, 6),
                              traced_call("cudaGraphLaunch", 50, 5, 7),
                              traced_work("kernel", "node", 7, 60, 9, 7),
                              traced_work("kernel", "last node", 14, 61, 9, 7),
                              traced_call("cudaFree", 56, 20, 8)}))
           .measured;
  const auto span = [&](std::string_view name) { return span_called(activity, name); };
  CHECK(activity.waits ==
        std::vector<timed::Wait>{{span("first"), span("third"), timed::Wait::event},
                                 {span("last node"), span("cudaFree"), timed::Wait::hidden}});
  CHECK(activity.graphs == std::vector<timed::GraphLaunch>{{span("cudaGraphLaunch"), false}});
}

TEST_CASE("pytorch: a trace with no GPU events, or from another vendor, says so") {
  const auto note_on = [](const std::vector<std::string>& events, std::string_view device = "") {
    const Recording recording = read_trace(trace_json(events, device));
    CHECK(recording.gpu.empty());
    CHECK(recording.measured->shapes.empty());
    return recording.measured->notes.at(0);
  };
  CHECK(mentions(note_on({}), "no GPU events"));
  CHECK(
      mentions(note_on({trace_event("cpu_op", "aten::mm", on_python, "1", "2")}), "no GPU events"));
  CHECK(mentions(note_on({trace_event("cpu_op", "aten::_mps_convolution", on_python, "1", "2")}),
                 "from an Apple GPU"));
  CHECK(mentions(note_on({traced_call("hipLaunchKernel", 1, 2, 3)}), "AMD"));
  CHECK(mentions(note_on(one_traced_step(), R"({"id": 0, "name": "AMD Instinct MI300X",
                                               "computeMajor": 9, "numSms": 304})"),
                 "AMD"));
  CHECK(
      mentions(note_on({trace_event("xpu_runtime", "urEnqueueKernelLaunch", on_python, "1", "2")}),
               "Intel"));
}

TEST_CASE("pytorch: a file that is cut short, damaged, foreign or too large gets its cause") {
  const std::string whole = trace_json(one_traced_step());
  for (std::size_t size = 30; size < whole.size(); size += 37)
    CHECK(mentions(refusal_of_trace(whole.substr(0, size)), "cut short"));
  const Scratch folder;
  const std::string packed = read_file(folder.write("trace.json.gz", whole));
  CHECK(mentions(refusal_of_trace(packed.substr(0, packed.size() - 3)), "cut short"));
  std::string changed = packed;
  changed[changed.size() - 6] ^= 1;
  CHECK(mentions(refusal_of_trace(changed), "damaged"));
  CHECK(mentions(refusal_of_trace("{\"traceEvents\": [\n{},\n{]}"), "line 3 "));
  CHECK(mentions(refusal_of_trace("<html>", "trace.json.gz"), "no list of trace events"));
  CHECK(mentions(refusal_of_trace(trace_json({trace_event("v8", "GC", on_python, "1", "2")})),
                 "none of its events is from PyTorch"));

  const std::string huge = folder.write("huge.json", whole);
  std::filesystem::resize_file(huge, (2ULL << 30U) + 1);
  Progress progress;
  CHECK_THROWS_WITH(load_pytorch_trace(huge, progress), doctest::Contains("over 2 GiB"));
  progress.cancel();
  CHECK_THROWS_AS(load_pytorch_trace(folder / "trace.json.gz", progress), Cancelled);
}

TEST_CASE("pytorch: whatever a changed trace gives is a valid recording") {
  const std::string whole = trace_json(one_traced_step());
  constexpr std::string_view letters = "0123456789-.e\"[]{},: ";
  Random random(16);
  int opened = 0;
  for (int round = 0; round < 600; ++round) {
    std::string text = whole;
    text[random.between(0, static_cast<unsigned>(text.size()) - 1)] =
        letters[random.between(0, letters.size() - 1)];
    if (!refusal_of_trace(text).empty()) continue;
    ++opened;
    CAPTURE(text);
    CHECK_NOTHROW(timed::summarise(*decode_recording(encode_recording(read_trace(text))).measured));
  }
  CHECK(opened > 100);
}

TEST_CASE("pytorch: traces are told from scenes by what they hold") {
  const Scratch folder;
  const std::string scene = folder / "scene.json";
  REQUIRE(run_headless({"export", "--title", "traceEvents", "-o", scene}).status == 0);
  CHECK(is_scene_file(scene));
  CHECK(!is_pytorch_trace(scene));
  for (const char* name : {"trace.json", "trace (1).JSON", "trace.json (1).gz", "trace.txt"}) {
    const std::string file = folder.write(name, trace_json(one_traced_step()));
    CHECK(!is_scene_file(file));
    CHECK(scene_for_file({}, file).program.source.recording == file);
  }
}

TEST_CASE("pytorch: info summarises a real trace") {
  NEEDS(has_shared_data());
  const std::string file = shared() / "programs/profiles/torch-training.json.gz";
  const nlohmann::json report = run_headless({"info", file, "--json"}).json();
  CHECK(report["launches"] == 46);
  CHECK(report["copies"] == 6);
  CHECK(report["memsets"] == 6);
  CHECK(report["modelled"].is_null());
  CHECK(report["measured"]["origin"] == "pytorch");
  for (const nlohmann::json& kernel : report["measured"]["kernels"])
    CHECK(kernel["operator"].get<std::string>().starts_with("aten::"));
  CHECK(mentions(run_headless({"info", file}).out,
                 "measured by PyTorch's profiler on the NVIDIA H200"));
}

}  // namespace
}  // namespace dim3viz::test
