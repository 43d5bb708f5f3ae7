//! Gathers the licences of the crates that are linked into what we ship.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{MetadataCommand, Package};
use walkdir::WalkDir;

use crate::bundle::{Build, PACKAGES};

const NOTICE_WORDS: [&str; 6] = ["LICENSE", "LICENCE", "COPYING", "NOTICE", "OFL", "UFL"];

pub fn text(build: &Build) -> Result<String> {
    let linked = linked(build)?;
    let packages = MetadataCommand::new().exec()?.packages;
    let mut list = String::from(
        "Spume contains these Rust crates, unchanged. The source of each is published under its\n\
         name and version. The notices that they carry follow the list.\n\n",
    );
    let mut holders_by_notice: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    writeln!(list, "The Rust standard library: MIT\n    The Rust Project Contributors")?;
    for notice in standard_texts("MIT")? {
        holders_by_notice.entry(notice).or_default().insert("The Rust standard library".into());
    }
    for package in packages.iter().filter(|package| package.source.is_some()) {
        let name = format!("{} v{}", package.name, package.version);
        if !linked.contains(&name) {
            continue;
        }
        let licence =
            package.license.as_deref().with_context(|| format!("{name} states no licence"))?;
        let by = [package.authors.join(", "), package.repository.clone().unwrap_or_default()];
        writeln!(list, "{name}: {licence}\n    {}", by.join(" ").trim())?;
        let mut notices = notices(package)?;
        if notices.is_empty() {
            notices =
                standard_texts(licence).with_context(|| format!("{name} has no licence file"))?;
        }
        for notice in notices {
            holders_by_notice.entry(notice).or_default().insert(name.clone());
        }
    }
    for (notice, holders) in holders_by_notice {
        writeln!(list, "\n{}\n{}\n\n{notice}", "=".repeat(80), Vec::from_iter(holders).join(", "))?;
    }
    Ok(list)
}

/// As `name vVERSION`. Unlike the metadata, the tree leaves out features that only tests turn on.
fn linked(build: &Build) -> Result<BTreeSet<String>> {
    let tree = Command::new("cargo")
        .args(["tree", "--edges=normal,no-proc-macro", "--prefix=none"])
        .args(PACKAGES.map(|package| format!("--package={package}")))
        .args(build.target_args())
        .output()?;
    ensure!(tree.status.success(), "cargo tree failed: {}", String::from_utf8_lossy(&tree.stderr));
    let names =
        str::from_utf8(&tree.stdout)?.lines().map(|line| line.trim_end_matches(" (*)").into());
    Ok(names.collect())
}

fn notices(package: &Package) -> Result<Vec<String>> {
    let folder = package.manifest_path.parent().context("a manifest is in no folder")?;
    let mut notices = Vec::new();
    for entry in WalkDir::new(folder).max_depth(2).sort_by_file_name() {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder)?.to_string_lossy().to_uppercase();
        // Each of egui's fonts has its licence beside it, under the font's own name.
        let is_notice =
            NOTICE_WORDS.iter().any(|word| name.contains(word) && !name.ends_with(".RS"))
                || (name.starts_with("FONTS") && name.ends_with(".TXT"));
        if is_notice && entry.file_type().is_file() {
            notices.push(
                String::from_utf8_lossy(&fs::read(entry.path())?).trim().replace("\r\n", "\n"),
            );
        }
    }
    Ok(notices)
}

/// For a crate that is published without its licence file: the text of each licence that it names.
fn standard_texts(expression: &str) -> Result<Vec<String>> {
    let ids =
        expression.split([' ', '/', '(', ')']).filter(|word| !["", "OR", "AND"].contains(word));
    let text = |id| {
        let text =
            spdx::license_id(id).with_context(|| format!("{id} is not a known licence"))?.text();
        Ok(format!("(The copyright holders are the authors in the list above.)\n\n{}", text.trim()))
    };
    ids.map(text).collect()
}
