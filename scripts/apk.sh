#!/usr/bin/env bash
# Builds moodroom.apk for standalone headsets, signed with a key for debugging. See docs/vr.md.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=aarch64-linux-android
# Android 10, which the PICO Neo 3 runs.
level=29
loader_version=1.1.43
loader_sha256=7e1b36141f9a4f1fa4a7e061936344fd9fcd36bce6c47eae2ad09812736167b6
loader_url=https://repo1.maven.org/maven2/org/khronos/openxr/openxr_loader_for_android
out=${CARGO_TARGET_DIR:?run this with ./dev apk}/apk
key=$HOME/.android/debug.keystore

newest() {
    printf '%s\n' "$@" | sort -V | tail -n 1
}

sdk=${ANDROID_HOME:-$HOME/Android/Sdk}
export ANDROID_NDK_HOME=${ANDROID_NDK_HOME:-$(newest "$sdk"/ndk/*)}
platform=$(newest "$sdk"/platforms/*/android.jar)
PATH=$(newest "$sdk"/build-tools/*):$PATH

missing=()
[[ -d $ANDROID_NDK_HOME ]] || missing+=("the NDK, in $sdk/ndk or ANDROID_NDK_HOME")
[[ -f $platform ]] || missing+=("an Android platform, in $sdk/platforms; ANDROID_HOME names another SDK")
[[ -d $(rustc --print target-libdir --target $target) ]] || missing+=("Rust for Android: rustup target add $target")
command -v cargo-ndk >/dev/null || missing+=("cargo-ndk: cargo install cargo-ndk")
for tool in aapt2 zipalign apksigner; do
    command -v $tool >/dev/null || missing+=("$tool, of the SDK's build tools")
done
for tool in keytool curl openssl zip unzip; do
    command -v $tool >/dev/null || missing+=("$tool")
done
if ((${#missing[@]})); then
    echo "dev: an APK needs:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 1
fi

cd "$checkout"
cargo ndk --target arm64-v8a --platform $level rustc --release --locked --package moodroom-xr --lib --crate-type cdylib
version=$(cargo pkgid --package moodroom-xr)

libraries=$out/lib/arm64-v8a
loader=$out/openxr_loader_for_android-$loader_version.aar
mkdir -p "$libraries"
if [[ ! -f $loader ]]; then
    curl --fail --location --silent --show-error --output "$loader.part" "$loader_url/$loader_version/${loader##*/}"
    mv "$loader.part" "$loader"
fi
if [[ $(openssl dgst -sha256 -r "$loader") != "$loader_sha256 "* ]]; then
    echo "dev: $loader does not have the SHA-256 $loader_sha256; delete it to download it again" >&2
    exit 1
fi
unzip -qoj "$loader" '*arm64-v8a/libopenxr_loader.so' -d "$libraries"
cp "$CARGO_TARGET_DIR/$target/release/libmoodroom_xr.so" "$libraries"
# The mesh decoder is C++.
cp "$ANDROID_NDK_HOME"/toolchains/llvm/prebuilt/*/sysroot/usr/lib/$target/libc++_shared.so "$libraries"

if [[ ! -f $key ]]; then
    mkdir -p "${key%/*}"
    keytool -genkeypair -keystore "$key" -storepass android -keypass android -alias androiddebugkey \
        -keyalg RSA -validity 10000 -dname "CN=Android Debug,O=Android,C=US" >&2
fi
cd "$out"
aapt2 link -I "$platform" --manifest "$checkout/app/xr/android/AndroidManifest.xml" -o unsigned.apk \
    --min-sdk-version $level --target-sdk-version 32 --version-code 1 --version-name "${version##*[#@]}"
zip -qr unsigned.apk lib
zipalign -f 4 unsigned.apk moodroom.apk
apksigner sign --ks "$key" --ks-pass pass:android moodroom.apk
echo "$out/moodroom.apk"
