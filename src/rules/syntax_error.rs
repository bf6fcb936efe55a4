//! Text that is not HCL. The rest is still analysed.

use rustc_hash::FxHashSet;

use super::{Context, Finding};
use crate::report::Severity;
use crate::source::{Kind, line_around, path};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let folders: FxHashSet<&str> = cx.config.modules.iter().map(|module| module.folder).collect();
    let modules = cx
        .config
        .parsed
        .units
        .iter()
        .filter(|unit| unit.role != path::Role::Variables && folders.contains(path::folder(&unit.path)));
    let mut findings = Vec::new();
    for unit in modules.chain(cx.config.var_files.iter().copied()) {
        for error in unit.chunks.iter().filter_map(|chunk| chunk.error.as_ref()) {
            let finding = Finding::new(
                Severity::Error,
                format!("This is not valid Terraform: {}", error.message),
                error.span,
                "Terraform stops here",
            );
            findings.push(
                finding.telling("Everything else is still analysed, but this block is judged only once it parses."),
            );
        }
        // Around pasted code, prose is expected. In a project's file, Terraform refuses it.
        for &stray in unit.stray.iter().filter(|_| cx.config.workspace.kind == Kind::Project) {
            let line = cx.text(stray)[line_around(cx.text(stray), 0)].trim_end();
            let at = stray.until(stray.start + line.len() as u32);
            findings.push(Finding::new(
                Severity::Error,
                "This is not valid Terraform: it is neither a block nor a comment",
                at,
                "Terraform stops here",
            ));
        }
    }
    findings
}
