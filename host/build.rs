//! Builds the app to WebAssembly and leaves the bundle in `OUT_DIR`, for the host to embed.
//!
//! Trunk is not used here: it would wait for ever on the lock that the outer cargo holds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

const TARGET: &str = "wasm32-unknown-unknown";
/// Names a folder that holds `app.js` and `app_bg.wasm` from an earlier build.
const PREBUILT: &str = "AGENT_INTERACT_BUNDLE";
/// Names the folder where `scripts/setup` keeps what it installs.
const TOOLS: &str = "AGENT_INTERACT_TOOLS";
const BUNDLE_FILES: [&str; 2] = ["app.js", "app_bg.wasm"];

fn main() -> Result<()> {
    let root = path_from("CARGO_MANIFEST_DIR")?.join("..");
    let out = path_from("OUT_DIR")?;
    for input in
        ["app/src", "app/style", "app/Cargo.toml", "shared/src", "shared/Cargo.toml", "Cargo.toml", "Cargo.lock"]
    {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    println!("cargo::rerun-if-env-changed={PREBUILT}");

    join_styles(&root.join("app/style"), &out.join("app.css"))?;
    match path_from(PREBUILT) {
        Ok(folder) => copy_bundle(&folder, &out),
        Err(_) => build_bundle(&root, &out),
    }
}

fn copy_bundle(folder: &Path, out: &Path) -> Result<()> {
    for name in BUNDLE_FILES {
        let file = folder.join(name);
        println!("cargo::rerun-if-changed={}", file.display());
        fs::copy(&file, out.join(name)).with_context(|| format!("{PREBUILT} must hold {}", file.display()))?;
    }
    Ok(())
}

fn build_bundle(root: &Path, out: &Path) -> Result<()> {
    let wasm = compile(root, out)?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(&wasm).out_name("app").web(true)?.remove_name_section(true).remove_producers_section(true);
    bindgen.generate(out)?;
    // A copy at a known place, for a later build to name as its prebuilt bundle.
    for name in BUNDLE_FILES {
        fs::copy(out.join(name), wasm.with_file_name(name))?;
    }
    Ok(())
}

fn path_from(variable: &str) -> Result<PathBuf> {
    env::var_os(variable)
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
        .with_context(|| format!("{variable} is not set"))
}

/// One stylesheet from those that `main.css` imports, so that a page needs no request for them.
fn join_styles(folder: &Path, joined: &Path) -> Result<()> {
    let mut css = String::new();
    for line in fs::read_to_string(folder.join("main.css"))?.lines() {
        if let Some(name) = line.strip_prefix("@import \"").and_then(|rest| rest.strip_suffix("\";")) {
            css += &fs::read_to_string(folder.join(name)).with_context(|| format!("reading {name}"))?;
        }
    }
    Ok(fs::write(joined, css)?)
}

fn compile(root: &Path, out: &Path) -> Result<PathBuf> {
    let profile = if env::var("PROFILE")? == "release" { "bundle" } else { "bundle-dev" };
    let target_dir = bundle_target_dir(out);
    let Toolchain { cargo, rustc } = wasm_toolchain()?;
    let mut command = Command::new(cargo);
    command.current_dir(root).args(["build", "--package", "agent-interact-app", "--target", TARGET]);
    command.args(["--profile", profile, "--target-dir"]).arg(&target_dir).env("RUSTC", rustc);
    // Leptos then erases view types, which halves both the build and the bundle.
    let mut flags = vec!["--cfg=erase_components".to_owned()];
    if profile == "bundle" {
        flags.extend(library_folders().iter().map(|folder| format!("--remap-path-prefix={}=", folder.display())));
    }
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    for outer in ["RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CARGO_BUILD_TARGET", "CARGO_BUILD_BUILD_DIR"] {
        command.env_remove(outer);
    }
    // The outer cargo puts its own compiler's libraries on this path, and ours may be another compiler.
    command.env_remove("LD_LIBRARY_PATH");
    ensure!(command.status().context("starting cargo for the app")?.success(), "the app did not compile");
    Ok(target_dir.join(TARGET).join(profile).join("agent-interact-app.wasm"))
}

/// The app's own target folder. It lies beside the profile folders, so that check, test and build share it.
fn bundle_target_dir(out: &Path) -> PathBuf {
    // `OUT_DIR` is below `<target folder>/<profile>/build`.
    let build = out.ancestors().find(|folder| folder.ends_with("build"));
    let outer_target_dir = build.and_then(|build| build.ancestors().nth(2));
    outer_target_dir.unwrap_or(out).join("bundle")
}

/// Where cargo unpacks libraries. Their panic messages would carry these paths into a release.
fn library_folders() -> Vec<PathBuf> {
    let Ok(cargo_home) = path_from("CARGO_HOME") else { return Vec::new() };
    let Ok(registries) = fs::read_dir(cargo_home.join("registry/src")) else { return Vec::new() };
    registries.flatten().map(|registry| registry.path()).collect()
}

struct Toolchain {
    cargo: PathBuf,
    rustc: PathBuf,
}

/// The current toolchain if it has the wasm target, else the one that `scripts/setup` installed.
fn wasm_toolchain() -> Result<Toolchain> {
    let current = Toolchain { cargo: path_from("CARGO")?, rustc: path_from("RUSTC")? };
    if has_wasm_target(&current.rustc) {
        return Ok(current);
    }
    if let Ok(tools) = tools_folder() {
        let installed = Toolchain { cargo: tools.join("rust/bin/cargo"), rustc: tools.join("rust/bin/rustc") };
        if has_wasm_target(&installed.rustc) {
            return Ok(installed);
        }
    }
    bail!("the {TARGET} target is missing: run `rustup target add {TARGET}`, or scripts/setup")
}

/// The same folder as `tools` in `scripts/common.sh`.
fn tools_folder() -> Result<PathBuf> {
    if let Ok(tools) = path_from(TOOLS) {
        return Ok(tools);
    }
    let cache = match path_from("XDG_CACHE_HOME") {
        Ok(cache) => cache,
        Err(_) => path_from("HOME")?.join(".cache"),
    };
    Ok(cache.join("agent-interact"))
}

fn has_wasm_target(rustc: &Path) -> bool {
    let printed = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    printed.is_ok_and(|printed| Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir())
}
