# shellcheck shell=bash
# What the scripts share. It is sourced, and moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# All that building and testing need on Debian 12 or 13.
packages=(
    g++ cmake ninja-build
    # The core and its executor
    libglm-dev libexpected-dev libfmt-dev libhwy-dev libmeshoptimizer-dev libtbb-dev
    # The renderer, with a driver that needs no GPU
    libvulkan-dev glslc mesa-vulkan-drivers vulkan-validationlayers
    # The loader
    nlohmann-json3-dev libdraco-dev libspng-dev libjpeg-dev libwebp-dev
    # The program and its viewer
    libcli11-dev libstb-dev libsdl2-dev libimgui-dev libfreetype-dev libfontconfig-dev
    # The Python module and its examples
    python3-dev pybind11-dev python3-numpy python3-pil python3-distributed
    # The OpenGL example
    libegl-dev libgl-dev libopengl-dev libegl-mesa0 libgl1-mesa-dri
    # The tests
    libgtest-dev libgmock-dev librapidcheck-dev libx11-dev xvfb xauth xdotool python3-pytest
)

# Installs those of the list above, and of the arguments, that are missing.
install_packages() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package in "${packages[@]}" "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so these or their like must be installed: ${missing[*]}" >&2
        return 0
    fi
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    # A source that has nothing to do with us may be unreachable.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# install_conda NAME SPEC...: installs packages from conda-forge into build/conda/NAME, once.
install_conda() {
    local prefix=$PWD/build/conda/$1
    shift
    [[ ! -e $prefix/.complete ]] || return 0
    echo "Installing $* from conda-forge" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "$@" >&2
    touch "$prefix/.complete"
}

install_peers() {
    install_packages libopenscenegraph-dev
    if LC_ALL=C apt-cache policy libfilament-dev 2>/dev/null | grep 'Candidate: [0-9]' >/dev/null; then
        install_packages libfilament-dev
    else
        echo "Leaving out Filament, for which this system has no package" >&2
    fi
    if command -v micromamba >/dev/null; then
        install_conda ogre-next ogre-next=2.3.3
    else
        echo "Leaving out Ogre-Next, which needs micromamba to install it" >&2
    fi
}

configure() { cmake --preset "$1" --log-level=WARNING >/dev/null; }

# build PRESET [TARGET...]
build() {
    configure "$1"
    cmake --build --preset "$1" --parallel "$(nproc)" --target "${2:-all}" "${@:3}" -- -k 0
}
