#include "tests/web/browser.h"

#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "tests/support/process.h"

namespace dim3viz::test {

using nlohmann::json;
using namespace std::chrono_literals;

Browser::Browser() {
  // The protocol's pipes are the descriptors 3 and 4.
  Words command{"sh",
                "-c",
                "exec \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1",
                "sh",
                "chromium",
                "--headless",
                "--remote-debugging-pipe",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + profile_.path().string()};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  if (const auto error = process_.start(command)) throw std::system_error(error, "chromium");
  const json target = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget",
                  {{"targetId", target["targetId"]}, {"flatten", true}})["sessionId"];
  for (const char* domain : {"Runtime", "Log", "Network"})
    call(fmt::format("{}.enable", domain), json::object());
}

Browser::~Browser() {
  // Chromium ends when its pipe does.
  std::ignore = process_.close(reproc::stream::in);
  process_.stop({{reproc::stop::wait, 20s}, {reproc::stop::kill, 20s}});
}

json Browser::next_message() {
  while (unread_.find('\0') == std::string::npos) {
    std::array<std::uint8_t, 65536> bytes{};
    if (process_.poll(reproc::event::out, 120s).first == 0)
      throw std::runtime_error("Chromium does not answer.");
    const auto [count, error] = process_.read(reproc::stream::out, bytes.data(), bytes.size());
    if (error) throw std::system_error(error, "chromium");
    unread_.append(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(count));
  }
  const std::size_t end = unread_.find('\0');
  json message = json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

json Browser::call(const std::string& method, const json& parameters) {
  json request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump() + '\0';
  process_.write(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  for (;;) {
    json message = next_message();
    if (message.contains("error")) throw std::runtime_error(message.dump());
    if (message.value("id", 0) == calls_) return message["result"];
    const std::string event = message.value("method", "");
    const std::string url = message.value("/params/request/url"_json_pointer, "file:");
    if (event == "Runtime.exceptionThrown" || event == "Page.javascriptDialogOpening" ||
        message.value("/params/entry/level"_json_pointer, "") == "error" ||
        !(url.starts_with("file:") || url.starts_with("data:")))
      complaints_.push_back(message.dump().substr(0, 600));
  }
}

void Browser::open(const std::string& file, glm::ivec2 size) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", size.x}, {"height", size.y}, {"deviceScaleFactor", 1}, {"mobile", false}});
  evaluate("window.isOld = true");
  call("Page.navigate", {{"url", "file://" + file}});
  if (!comes_true("!window.isOld && document.querySelector('main')?.hidden === false"))
    throw std::runtime_error("The page shows nothing but: " + text("body"));
}

json Browser::evaluate(const std::string& expression) {
  const json answer =
      call("Runtime.evaluate",
           {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  if (answer.contains("exceptionDetails"))
    throw std::runtime_error(expression + ": " + answer.dump());
  return answer["result"].value("value", json());
}

bool Browser::comes_true(const std::string& expression) {
  for (int tries = 0; tries < 600; ++tries) {
    if (evaluate(expression) == true) return true;
    std::this_thread::sleep_for(50ms);
  }
  return false;
}

std::string Browser::text(const std::string& selector) {
  return evaluate(fmt::format(
      "(e => e.checkVisibility() ? e.innerText ?? e.textContent : '')(document.querySelector({}))",
      json(selector).dump()));
}

glm::dvec2 Browser::point_of(const std::string& selector, glm::dvec2 part) {
  const json box = evaluate(fmt::format(
      "document.querySelector({}).getBoundingClientRect().toJSON()", json(selector).dump()));
  const auto number = [&](const char* key) { return box[key].get<double>(); };
  return glm::dvec2(number("x"), number("y")) +
         part * glm::dvec2(number("width"), number("height"));
}

glm::dvec2 Browser::label(const std::string& words) {
  evaluate(
      fmt::format("document.getElementById('sought')?.removeAttribute('id'); "
                  "[...document.querySelectorAll('#figure text')]"
                  ".find(e => e.textContent === {}).id = 'sought'",
                  json(words).dump()));
  return point_of("#sought");
}

void Browser::press(const std::string& key) {
  static const std::map<std::string, int> codes{
      {"Backspace", 8}, {"Enter", 13}, {"PageUp", 33},    {"PageDown", 34},
      {"End", 35},      {"Home", 36},  {"ArrowLeft", 37}, {"ArrowRight", 39}};
  json event{{"type", "keyDown"}, {"key", key}};
  if (key.size() == 1) event["text"] = key;
  if (codes.contains(key)) event["windowsVirtualKeyCode"] = codes.at(key);
  call("Input.dispatchKeyEvent", event);
  call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}});
}

void Browser::type(const std::string& ascii) {
  for (const char c : ascii) press({c});
}

void Browser::mouse(const char* type, glm::dvec2 point, bool held) {
  call("Input.dispatchMouseEvent", {{"type", type},
                                    {"x", point.x},
                                    {"y", point.y},
                                    {"button", held ? "left" : "none"},
                                    {"clickCount", held ? 1 : 0}});
}

void Browser::hover(glm::dvec2 point) { mouse("mouseMoved", point, false); }

void Browser::drag(glm::dvec2 from, glm::dvec2 to) {
  hover(from);
  mouse("mousePressed", from, true);
  if (to != from) mouse("mouseMoved", to, true);
  mouse("mouseReleased", to, true);
}

}  // namespace dim3viz::test
