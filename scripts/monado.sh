#!/usr/bin/env bash
# Unpacks Monado, an OpenXR runtime with a simulated headset, into the folder given. Debian 12 has no Monado, so the
# packages are those of Debian 13, with all that they depend on. Nothing is installed, and root is not needed.
set -euo pipefail

folder=${1:?usage: monado.sh FOLDER}
mirror=${DEBIAN_MIRROR:-http://deb.debian.org/debian}
keys=/usr/share/keyrings/debian-archive-keyring.gpg
packages=(monado-service libopenxr1-monado libopenxr-loader1 mesa-vulkan-drivers vulkan-validationlayers)

[[ $(cat "$folder/packages" 2>/dev/null) != "${packages[*]}" ]] || exit 0
echo "dev: unpacking Monado in $folder (about 700 MB)" >&2
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state"/{lists/partial,archives/partial,sources}
echo "deb [signed-by=$keys] $mirror trixie main" >"$state/sources/trixie.list"

# apt believes that nothing is installed, and so fetches every dependency.
private_apt() {
    apt-get -qq -o "Dir::State=$state" -o Dir::State::status=/dev/null -o "Dir::Cache=$state" \
        -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$state/sources" \
        -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none -o Debug::NoLocking=true "$@" >&2
}
private_apt update --error-on=any
private_apt install --download-only --no-install-recommends "${packages[@]}"

rm -rf "$folder/packages" "$folder/root"
mkdir -p "$folder/root"
find "$state/archives" -name '*.deb' -print0 | xargs -0 -I{} dpkg-deb --extract {} "$folder/root"
echo "${packages[*]}" >"$folder/packages"
