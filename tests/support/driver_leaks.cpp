// Linked into every program that is built with AddressSanitizer, so that it reports our leaks
// alone.

// Graphics drivers keep tables for as long as they are loaded. Once one is unloaded, nothing points
// to them, so they all stay.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}

// Debian's validation layer leaks a cycle of its own records. A Vulkan object that we fail to
// destroy is still reported, by the layer. SDL leaves a buffer of D-Bus's behind.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libVkLayer_khronos_validation.so\nleak:libdbus-1.so";
}

extern "C" const char* __lsan_default_options() {
    return "print_suppressions=0";
}
