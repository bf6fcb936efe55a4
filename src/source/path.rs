//! Workspace paths, and what a file's name says about it.

/// What Terraform does with a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Config,
    /// Merged into the other files' blocks, last.
    Override,
    Variables,
    Lock,
    /// `.terraform/modules/modules.json`, which says where `init` put each module.
    Manifest,
    Log,
}

/// The role of a file in a project, or `None` for one that Terraform ignores.
pub fn role(path: &str) -> Option<Role> {
    let name = file_name(path);
    let stem = name.strip_suffix(".json").unwrap_or(name);
    if name == ".terraform.lock.hcl" {
        Some(Role::Lock)
    } else if path.ends_with(".terraform/modules/modules.json") {
        Some(Role::Manifest)
    } else if stem.ends_with(".tfvars") {
        Some(Role::Variables)
    } else if name.starts_with('.') {
        None
    } else if let Some(base) = stem.strip_suffix(".tf").or_else(|| stem.strip_suffix(".tofu")) {
        Some(if base == "override" || base.ends_with("_override") { Role::Override } else { Role::Config })
    } else {
        (name.ends_with(".log") || name.ends_with(".txt")).then_some(Role::Log)
    }
}

/// The rank of a variable file that Terraform loads unasked; a higher one wins.
pub fn auto_rank(path: &str) -> Option<u8> {
    match file_name(path) {
        "terraform.tfvars" => Some(0),
        "terraform.tfvars.json" => Some(1),
        name => (name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json")).then_some(2),
    }
}

/// Whether `terraform init` put a folder there, so that an edit in it would be lost.
pub fn is_downloaded(folder: &str) -> bool {
    folder.split('/').any(|part| part == ".terraform")
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A file's folder, `""` at the top.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `relative` as seen from `base`, with `.` and `..` resolved. It starts with `..` if it climbs out.
pub fn join(base: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
