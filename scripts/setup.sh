# Sourced by the other scripts: checks Go, and installs what else is missing.

# Go needs ca-certificates to fetch modules.
BUILD_PACKAGES=(ca-certificates clang pkg-config libgtk-3-dev libgl-dev libxxf86vm-dev libegl1 libegl-mesa0 libgl1-mesa-dri)
WINDOW_TEST_PACKAGES=(xvfb xdotool openbox ffmpeg)
KERNEL_TEST_PACKAGES=(glslang-tools qemu-user binutils-aarch64-linux-gnu)
FORMAT_TEST_PACKAGES=(gdal-bin python3-gdal openimageio-tools assimp-utils blender)

say() { printf '%s\n' "$*" >&2; }
die() {
  say "$*"
  exit 1
}

check_go() {
  command -v go >/dev/null || die "Gully needs Go 1.21 or later, and there is no go command; get it from https://go.dev/dl/"
  # From 1.21 on, Go fetches the version that go.mod asks for.
  if [[ $(cd / && go version) =~ go1\.([0-9]+) ]] && ((BASH_REMATCH[1] < 21)); then
    die "Gully needs Go 1.21 or later, and this is 1.${BASH_REMATCH[1]}; get it from https://go.dev/dl/"
  fi
}

install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "If the build fails, install what this system has for these Debian packages: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "Installing: ${missing[*]}"
  local by_hand="as root, run: apt-get update && apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "There is no sudo here; $by_hand"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || say "Some package lists could not be updated; trying with those at hand."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    die "The packages could not be installed; $by_hand"
}

# set_up takes the packages that are needed besides those for building.
set_up() {
  check_go
  install_packages "${BUILD_PACKAGES[@]}" "$@"
  # The OpenGL bindings take gcc several times as long to compile.
  if [[ -z ${CC:-} ]] && command -v clang >/dev/null; then
    export CC=clang
  fi
  export CGO_ENABLED=1
}

# source_version prints the version that the programs are built with. Call it in the repository's root.
source_version() {
  sed -n 's/^const Version = "\(.*\)"$/\1/p' internal/assets/assets.go | grep . || die "internal/assets/assets.go has no Version"
}
