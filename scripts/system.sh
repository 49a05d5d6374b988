# Gets a machine the packages and the Rust that ./dev needs. It sources this file, and sets $checkout, $cache
# and $arguments.

rust_version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$checkout/Cargo.toml")
# Packages that are unpacked for this user alone, with apt's lists and downloads beside them.
unpacked=$cache/system
own_apt=(-o "Dir::State::Lists=$unpacked/lists" -o "Dir::Cache=$unpacked/apt" -o Debug::NoLocking=1)
# Put before a command, this lets it see those packages in /usr. No other process does.
over_usr=(unshare --map-root-user --mount
    sh -c '(cd "$0" && mount -t overlay overlay -o lowerdir=usr:/usr /usr) && exec unshare "$@"' "$unpacked/root"
    --map-user="$EUID" --map-group="$(id -g)")

for toolchain in "$cache"/rustup/toolchains/"$rust_version"*/bin; do
    [[ ! -d $toolchain ]] || PATH=$toolchain:$PATH
done

is_new_enough() {
    [[ $1 == [0-9]* ]] && printf '%s\n' "$rust_version" "$1" | sort --version-sort --check=quiet
}

has_rust() {
    command -v cargo >/dev/null && is_new_enough "$(rustc --version 2>/dev/null | cut -d' ' -f2)"
}

is_installed() {
    [[ -e $unpacked/names/$1 || $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

update_own_lists() {
    mkdir -p "$unpacked"/{lists,apt/archives}/partial
    # The system's hooks write to folders of its own.
    apt-get "${own_apt[@]}" -c <(echo '#clear APT::Update;') -o "APT::Sandbox::User=$(id -un)" update -qq >&2
}

# Debian keeps a recent Rust for its browsers. It would displace the usual one.
has_packaged_rust() {
    is_installed cargo-web && return
    ! command -v rustc >/dev/null && update_own_lists &&
        is_new_enough "$(LC_ALL=C apt-cache "${own_apt[@]}" policy rustc-web | sed -n 's/ *Candidate: //p')"
}

install_rust() {
    echo "dev: installing Rust $rust_version from rustup.rs in $cache/rustup" >&2
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
        RUSTUP_HOME=$cache/rustup CARGO_HOME=$cache/rustup/cargo RUSTUP_INIT_SKIP_PATH_CHECK=yes \
            sh -s -- -y --quiet --no-modify-path --default-toolchain "$rust_version" >/dev/null ||
        fail "Rust $rust_version or later is needed; install it from https://rustup.rs"
    PATH=$(echo "$cache"/rustup/toolchains/"$rust_version"*/bin):$PATH
}

install_packages() {
    local answer way=su
    local install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $*"
    echo "dev: missing system packages: $*" >&2
    if ((EUID == 0)); then
        sh -c "$install" >&2
        return
    fi
    ! command -v sudo >/dev/null || way=sudo
    printf 'Install them with %s? If not, they are unpacked for you alone in %s. [y/N] ' "$way" "$unpacked" >&2
    if [[ -t 0 ]]; then read -r answer || true; else read -r -t 1 answer || echo >&2; fi
    case ${answer:-n},$way in
    [yY]*,sudo) sudo sh -c "$install" >&2 ;;
    [yY]*,su) su --login --command "$install" >&2 ;;
    *) unpack "$@" ;;
    esac
}

unpack() {
    local root=$unpacked/root file folder
    mkdir -p "$root"/usr/{bin,sbin,lib,lib64}
    "${over_usr[@]}" true 2>/dev/null ||
        fail "this system lets no user mount a folder of their own, so run this as root: apt-get install $*"
    update_own_lists
    apt-get "${own_apt[@]}" install -qq --download-only --no-install-recommends "$@" >&2
    for folder in bin sbin lib lib64; do ln -sfn "usr/$folder" "$root/$folder"; done
    mkdir -p "$unpacked/debs" "$unpacked/names"
    for file in "$unpacked"/apt/archives/*.deb; do
        [[ -e $file && ! -e $unpacked/debs/${file##*/} ]] || continue
        dpkg-deb --fsys-tarfile "$file" | tar --extract --keep-directory-symlink --directory "$root"
        touch "$unpacked/debs/${file##*/}"
    done

    # What the packages' own scripts would have done.
    command -v cc >/dev/null || ln -sf gcc "$root/usr/bin/cc"
    command -v c++ >/dev/null || ln -sf g++ "$root/usr/bin/c++"
    for file in "$root"/usr/lib/*/{blas/libblas,lapack/liblapack}.so.3; do
        [[ ! -e $file ]] || ln -sfr "$file" "${file%/*/*}"
    done
    [[ ! -d $root/usr/share/ca-certificates ]] || cat "$root"/usr/share/ca-certificates/*/*.crt >"$root/etc/roots.pem"
    (cd "$unpacked/names" && touch "$@")
}

# Gets Rust and these Debian packages. If any are unpacked, ./dev goes on in a process that sees them.
need() {
    local package missing=() etc=$unpacked/root/etc
    if ! command -v apt-get >/dev/null; then
        [[ $(uname) != Linux ]] || echo "dev: if the build fails, install this system's versions of: $*" >&2
    elif [[ -z ${MOODROOM_SEES_UNPACKED:-} ]]; then
        if ! has_rust; then
            if has_packaged_rust; then set -- "$@" cargo-web rustc-web rustfmt-web rust-web-clippy; else set -- "$@" curl; fi
        fi
        for package; do
            is_installed "$package" || missing+=("$package")
        done
        ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
        if [[ -d $unpacked/names ]]; then
            [[ -d /etc/fonts ]] || export FONTCONFIG_PATH=$etc/fonts
            [[ ! -e $etc/roots.pem ]] || export SSL_CERT_FILE=$etc/roots.pem CARGO_HTTP_CAINFO=$etc/roots.pem
            MOODROOM_SEES_UNPACKED=1 exec "${over_usr[@]}" "$checkout/dev" "${arguments[@]}"
        fi
    fi
    has_rust || install_rust
}
