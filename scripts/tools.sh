# shellcheck shell=bash
# Installs what the other scripts need, once, and puts it on PATH. They source it.
#
# Tools live in one cache folder outside the checkout, so that every clone shares them.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

RUST_VERSION=1.96.0
TRUNK_VERSION=0.21
TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/unknot"
export PATH="$TOOLS/cargo/bin:$PATH"

step() { printf '\n==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# conda_install FOLDER PACKAGE... makes $TOOLS/FOLDER anew, so an install that was cut short is mended.
conda_install() {
  has micromamba || fail "micromamba is needed to install ${*:2}. See https://mamba.readthedocs.io."
  step "Installing ${*:2}"
  rm -rf "${TOOLS:?}/$1"
  micromamba create --quiet --yes --prefix "$TOOLS/$1" --channel conda-forge "${@:2}" >&2
}

# Rust for this machine and for wasm32, with Clippy, rustfmt and Trunk.
#
# Some networks reach package registries and nothing else. There rustup may be unable to download, and
# Trunk cannot fetch wasm-opt and wasm-bindgen. So with micromamba, neither download is relied on.
need_rust() {
  local conda=$TOOLS/rust/bin trunk=("trunk=$TRUNK_VERSION" binaryen) bindgen
  if [[ ! -x $conda/cargo ]] && ! rust_from_rustup; then
    has micromamba || fail "rustup could not install Rust $RUST_VERSION. Mend that, or install micromamba."
    conda_install rust "rust=$RUST_VERSION" "rust-std-wasm32-unknown-unknown=$RUST_VERSION" "${trunk[@]}"
  elif [[ ! -x $conda/trunk ]] && has micromamba; then
    conda_install rust "${trunk[@]}"
  fi
  if [[ -x $conda/trunk ]]; then
    export PATH="$conda:$PATH" TRUNK_OFFLINE=true
    bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
    [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $bindgen" ]] || cargo_install wasm-bindgen-cli "$bindgen"
  else
    [[ $(trunk --version 2>/dev/null) == "trunk $TRUNK_VERSION."* ]] || cargo_install trunk "^$TRUNK_VERSION"
  fi
  cargo fetch --locked --quiet
}

rust_from_rustup() {
  has rustup || return
  if ! RUSTUP_AUTO_INSTALL=0 rustup target list --installed --toolchain "$RUST_VERSION" 2>/dev/null | grep -q wasm32-unknown-unknown; then
    step "Installing Rust $RUST_VERSION"
    rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal \
      --component clippy,rustfmt --target wasm32-unknown-unknown >&2 || return
  fi
  export RUSTUP_TOOLCHAIN=$RUST_VERSION
}

cargo_install() {
  step "Building $1, which takes a few minutes and is done once"
  cargo install "$1" --version "$2" --locked --debug --root "$TOOLS/cargo"
  hash -r
}

# need_packages [FOLDER] installs the npm packages of that folder's lock file, unless they are up to date.
need_packages() {
  local folder=${1:-.}
  has npm || fail "Node.js 20.19 or later is needed. See https://nodejs.org."
  if [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then
    step "Installing npm packages"
    (cd "$folder" && npm ci --no-audit --no-fund >&2)
  fi
}

# $CHROMIUM, else one on PATH, else Playwright's own, else the system's package.
need_chromium() {
  if [[ -n ${CHROMIUM:-} ]] || has chromium || has chromium-browser || has google-chrome; then return; fi
  step "Installing Chromium"
  npx playwright install chromium >&2 && return
  has apt-get || fail "Chromium could not be downloaded. Install it, or name it in \$CHROMIUM."
  local root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || root=(sudo "${root[@]}")
  "${root[@]}" apt-get update --quiet >&2
  "${root[@]}" apt-get install --quiet --yes --no-install-recommends chromium fonts-dejavu-core >&2
}

# Terraform and TFLint, with a local mirror of providers, so that `terraform init` needs no network.
need_terraform() {
  local home=$TOOLS/terraform azurerm=plugins/registry.terraform.io/hashicorp/azurerm
  if [[ ! -f $home/terraformrc ]]; then
    conda_install terraform terraform tflint terraform-provider-{azurerm,azuread,random,null,time,tls,local}
    conda_install terraform-3.62.1 --no-deps terraform-provider-azurerm=3.62.1
    conda_install terraform-2.99.0 --no-deps terraform-provider-azurerm=2.99.0
    cp -r "$home-3.62.1/$azurerm/3.62.1" "$home/$azurerm/"
    install -D -t "$home/$azurerm/2.99.0/linux_amd64" "$home"-2.99.0/bin/terraform-provider-azurerm*
    echo "provider_installation { filesystem_mirror { path = \"$home/plugins\" } }" >"$home/terraformrc"
  fi
  export PATH="$home/bin:$PATH" TF_CLI_CONFIG_FILE=$home/terraformrc CHECKPOINT_DISABLE=1
}
