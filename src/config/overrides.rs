//! Merges `override.tf` and `*_override.tf` into the blocks that they name.

use std::sync::Arc;

use crate::source::path::{self, Role};
use crate::syntax::{Attribute, Block, Body, Expr, Parsed};

/// Leaves in the override files only what overrides nothing.
pub fn merge_overrides(parsed: &mut Parsed) {
    let mut overrides: Vec<usize> =
        (0..parsed.units.len()).filter(|&index| parsed.units[index].role == Role::Override).collect();
    overrides.sort_by_key(|&index| parsed.units[index].path.clone());
    for index in overrides {
        let folder = path::folder(&parsed.units[index].path).to_owned();
        for mut chunk in std::mem::take(&mut parsed.units[index].chunks) {
            Arc::make_mut(&mut chunk).body_mut().blocks.retain_mut(|block| {
                if block.kind != "locals" {
                    return !change(
                        parsed,
                        &folder,
                        |base| same(base, block),
                        |base| merge(&mut base.body, &block.body),
                    );
                }
                block.body.attributes.retain(|local| {
                    let holds = |base: &Block| base.kind == "locals" && base.body.get(&local.name).is_some();
                    !change(parsed, &folder, holds, |base| set(&mut base.body, local))
                });
                true
            });
            parsed.units[index].chunks.push(chunk);
        }
    }
}

/// Changes the first block of a folder that fits, if there is one.
fn change(parsed: &mut Parsed, folder: &str, fits: impl Fn(&Block) -> bool, apply: impl FnOnce(&mut Block)) -> bool {
    let units = parsed.units.iter_mut().filter(|unit| unit.role == Role::Config && path::folder(&unit.path) == folder);
    let found = units
        .flat_map(|unit| &mut unit.chunks)
        .find_map(|chunk| Some((chunk.body.blocks.iter().position(&fits)?, chunk)));
    found.map(|(at, chunk)| apply(&mut Arc::make_mut(chunk).body_mut().blocks[at])).is_some()
}

fn same(base: &Block, other: &Block) -> bool {
    fn alias(block: &Block) -> Option<&str> {
        block.body.get("alias").and_then(Expr::as_str).filter(|_| block.kind == "provider")
    }
    let named = !base.labels.is_empty() || base.kind == "terraform";
    named
        && base.kind == other.kind
        && (base.label(0), base.label(1), alias(base)) == (other.label(0), other.label(1), alias(other))
}

fn set(body: &mut Body, attribute: &Attribute) {
    body.attributes.retain(|old| old.name != attribute.name);
    body.blocks.retain(|old| old.generates() != attribute.name);
    body.attributes.push(attribute.clone());
}

fn merge(base: &mut Body, other: &Body) {
    // These two merge argument by argument; one nested block of any other type replaces all of that type.
    let merges = |block: &Block| matches!(block.kind.as_str(), "lifecycle" | "required_providers");
    other.attributes.iter().for_each(|attribute| set(base, attribute));
    base.blocks.retain(|block| merges(block) || other.nested(block.generates()).next().is_none());
    for block in &other.blocks {
        base.attributes.retain(|old| old.name != block.generates());
        match base.blocks.iter_mut().find(|old| merges(old) && old.kind == block.kind) {
            Some(old) => merge(&mut old.body, &block.body),
            None => base.blocks.push(block.clone()),
        }
    }
}
