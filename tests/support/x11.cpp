#include "tests/support/x11.h"

#include <algorithm>
#include <array>

// Last, since it defines everyday words as macros.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace dim3viz::test {
namespace {

using Connection = std::unique_ptr<Display, int (*)(Display*)>;

Connection connect() {
  Connection display(XOpenDisplay(nullptr), XCloseDisplay);
  if (!display) throw std::runtime_error("cannot reach the X server");
  return display;
}

XEvent next_event(Display* display, int type) {
  XEvent event{};
  while (event.type != type) XNextEvent(display, &event);
  return event;
}

}  // namespace

void drop_file(unsigned long window, const std::string& path) {
  const Connection connection = connect();
  Display* display = connection.get();
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const Window source =
      XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto tell = [&](const char* message, std::array<unsigned long, 5> data) {
    XEvent event{
        .xclient = {
            .type = ClientMessage, .window = window, .message_type = atom(message), .format = 32}};
    std::ranges::copy(data, event.xclient.data.l);
    XSendEvent(display, window, False, NoEventMask, &event);
  };

  constexpr unsigned long version = 5;
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  tell("XdndEnter", {source, version << 24U, atom("text/uri-list")});
  tell("XdndDrop", {source, 0, CurrentTime});

  std::string uri = "file://";
  for (const char c : path) uri += c == ' ' ? "%20" : std::string(1, c);
  uri += "\r\n";
  const XSelectionRequestEvent request = next_event(display, SelectionRequest).xselectionrequest;
  XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  XEvent reply{.xselection = {.type = SelectionNotify,
                              .requestor = request.requestor,
                              .selection = request.selection,
                              .target = request.target,
                              .property = request.property,
                              .time = request.time}};
  XSendEvent(display, request.requestor, False, NoEventMask, &reply);
  next_event(display, ClientMessage);  // XdndFinished
}

Image capture(unsigned long window) {
  const Connection display = connect();
  // A window that is changing size cannot be read, and by default Xlib would end the process.
  XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
  XWindowAttributes attributes{};
  XGetWindowAttributes(display.get(), window, &attributes);
  XImage* shot = XGetImage(display.get(), window, 0, 0, attributes.width, attributes.height,
                           AllPlanes, ZPixmap);
  if (shot == nullptr) return {};
  Image image{.size = {attributes.width, attributes.height}};
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x) {
      const auto rgb = static_cast<Pixel>(XGetPixel(shot, x, y));
      image.pixels.push_back(0xff000000U | (rgb & 255U) << 16U | (rgb & 0xff00U) |
                             (rgb >> 16U & 255U));
    }
  }
  XDestroyImage(shot);
  return image;
}

}  // namespace dim3viz::test
