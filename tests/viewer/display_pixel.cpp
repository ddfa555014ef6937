#include "display_pixel.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <memory>

namespace stillframe::test {

std::uint32_t display_pixel(int x, int y) {
    const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(nullptr), XCloseDisplay);
    XImage* const image =
        XGetImage(display.get(), DefaultRootWindow(display.get()), x, y, 1, 1, AllPlanes, ZPixmap);
    const auto color = static_cast<std::uint32_t>(XGetPixel(image, 0, 0) & 0xffffff);
    XDestroyImage(image);
    return color;
}

} // namespace stillframe::test
