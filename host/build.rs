//! Builds the app to WebAssembly and leaves the bundle in `OUT_DIR`, for the host to embed. The window program
//! embeds the null EGL driver from there too.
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

fn main() -> Result<()> {
    let root = path_from("CARGO_MANIFEST_DIR")?.join("..");
    let out = path_from("OUT_DIR")?;
    for input in ["app/src", "app/style", "app/Cargo.toml", "shared/src", "shared/Cargo.toml", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    println!("cargo::rerun-if-changed={}", root.join("Cargo.lock").display());
    println!("cargo::rerun-if-env-changed={PREBUILT}");

    join_styles(&root.join("app/style"), &out.join("app.css"))?;
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" && env::var_os("CARGO_FEATURE_WINDOW").is_some() {
        compile_null_driver(&root.join("null-egl/src/lib.rs"), &out.join("null-egl.so"))?;
    }
    if let Ok(folder) = path_from(PREBUILT) {
        for name in ["app.js", "app_bg.wasm"] {
            let file = folder.join(name);
            println!("cargo::rerun-if-changed={}", file.display());
            fs::copy(&file, out.join(name)).with_context(|| format!("{PREBUILT} must hold {}", file.display()))?;
        }
        return Ok(());
    }
    let wasm = compile(&root, &out)?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(&wasm).out_name("app").web(true)?.remove_name_section(true).remove_producers_section(true);
    bindgen.generate(&out)?;
    // A copy at a known place, for a later build to name as its prebuilt bundle.
    for name in ["app.js", "app_bg.wasm"] {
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

/// By rustc alone, since cargo has no stable way to hand one crate's library file to another.
fn compile_null_driver(source: &Path, library: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={}", source.display());
    let mut command = Command::new(path_from("RUSTC")?);
    command.args(["--edition=2024", "--crate-type=cdylib", "--crate-name=null_egl", "--target", &env::var("TARGET")?]);
    command.args(["-Copt-level=s", "-Clto", "-Cpanic=abort", "-Cstrip=symbols", "-o"]).arg(library).arg(source);
    command.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    ensure!(command.status().context("starting rustc")?.success(), "the null EGL driver did not compile");
    Ok(())
}

fn compile(root: &Path, out: &Path) -> Result<PathBuf> {
    let profile = if env::var("PROFILE")? == "release" { "bundle" } else { "bundle-dev" };
    // Its own target folder, beside the profile folders, so that check, test and build share it.
    let above_build =
        out.ancestors().find(|folder| folder.ends_with("build")).and_then(|build| build.ancestors().nth(2));
    let target_dir = above_build.unwrap_or(out).join("bundle");
    let (cargo, rustc) = toolchain()?;
    let mut command = Command::new(cargo);
    command.current_dir(root).args(["build", "--package", "agent-interact-app", "--target", TARGET]);
    command.args(["--profile", profile, "--target-dir"]).arg(&target_dir).env("RUSTC", rustc);
    // Leptos then erases view types, which halves both the build and the bundle.
    let mut flags = vec!["--cfg=erase_components".to_owned()];
    if profile == "bundle" {
        flags.extend(library_folders().map(|folder| format!("--remap-path-prefix={}=", folder.display())));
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

/// Where cargo unpacks libraries. Their panic messages would carry these paths into a release.
fn library_folders() -> impl Iterator<Item = PathBuf> {
    let folders = path_from("CARGO_HOME").ok().and_then(|home| fs::read_dir(home.join("registry/src")).ok());
    folders.into_iter().flatten().flatten().map(|folder| folder.path())
}

/// The current toolchain if it has the wasm target, else the one that `scripts/setup` installed.
fn toolchain() -> Result<(PathBuf, PathBuf)> {
    let mut candidates = vec![(path_from("CARGO")?, path_from("RUSTC")?)];
    let cache = path_from("XDG_CACHE_HOME").or_else(|_| path_from("HOME").map(|home| home.join(".cache")));
    if let Ok(tools) = path_from(TOOLS).or_else(|_| cache.map(|cache| cache.join("agent-interact"))) {
        candidates.push((tools.join("rust/bin/cargo"), tools.join("rust/bin/rustc")));
    }
    for (cargo, rustc) in candidates {
        let printed = Command::new(&rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
        if printed.is_ok_and(|printed| Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir()) {
            return Ok((cargo, rustc));
        }
    }
    bail!("the {TARGET} target is missing: run `rustup target add {TARGET}`, or scripts/setup")
}
