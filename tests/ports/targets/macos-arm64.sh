# shellcheck shell=sh disable=SC2034,SC2154
# macOS on Apple's processors.
. "$FOSTER_SOURCE/tests/ports/zig.sh"

prepare() {
    zig_cross aarch64-macos aarch64-apple-darwin
    must_choose='stack-darwin wait-darwin identity-darwin modules-darwin environment-darwin
        peer-darwin secure-bsd executable-darwin'
}
