//! Merges `override.tf` and `*_override.tf` into the blocks that they name.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sorting::Arrange;
use crate::source::path::{self, Role};
use crate::syntax::{Block, Body, Expr, Name, Parsed};

/// What an override names: a folder, a block's type, and its labels, its alias or a local's name.
type Key = (Name, Name, Name, Name);

/// Where a base stands: its unit, its chunk, its block and, for a local, its place in that.
type Base = (usize, usize, usize, usize);

/// Leaves in the override files only what overrides nothing.
pub fn merge_overrides(parsed: &mut Parsed) {
    let mut overrides: Vec<usize> =
        (0..parsed.units.len()).filter(|&index| parsed.units[index].role == Role::Override).collect();
    if overrides.is_empty() {
        return;
    }
    overrides.arrange_by_key(|&index| &parsed.units[index].path);
    let bases = bases(parsed);
    for index in overrides {
        let folder = path::folder(&parsed.units[index].path).to_owned();
        let mut chunks = std::mem::take(&mut parsed.units[index].chunks);
        for chunk in &mut chunks {
            Arc::make_mut(chunk).body_mut().blocks.retain_mut(|block| {
                if block.kind != "locals" {
                    let base = key(&folder, block).and_then(|key| bases.get(&key));
                    return base.map(|&base| merge(body(parsed, base), &block.body)).is_none();
                }
                block.body.attributes.retain(|local| {
                    let base = bases.get(&local_key(&folder, &local.name));
                    base.map(|&base| body(parsed, base).attributes[base.3] = local.clone()).is_none()
                });
                true
            });
        }
        parsed.units[index].chunks = chunks;
    }
}

/// The first of each thing that can be overridden.
fn bases(parsed: &Parsed) -> FxHashMap<Key, Base> {
    let mut bases = FxHashMap::default();
    for (unit_at, unit) in parsed.units.iter().enumerate().filter(|(_, unit)| unit.role == Role::Config) {
        let folder = path::folder(&unit.path);
        for (chunk_at, chunk) in unit.chunks.iter().enumerate() {
            for (block_at, block) in chunk.body.blocks.iter().enumerate() {
                let locals = block.body.attributes.iter().filter(|_| block.kind == "locals");
                let keys = locals.map(|local| local_key(folder, &local.name)).chain(key(folder, block));
                for (at, key) in keys.enumerate() {
                    bases.entry(key).or_insert((unit_at, chunk_at, block_at, at));
                }
            }
        }
    }
    bases
}

fn key(folder: &str, block: &Block) -> Option<Key> {
    let alias = block.body.get("alias").and_then(Expr::as_str).filter(|_| block.kind == "provider");
    (!block.labels.is_empty() || block.kind == "terraform")
        .then(|| (folder.into(), block.kind.clone(), block.label(0).into(), alias.unwrap_or(block.label(1)).into()))
}

fn local_key(folder: &str, name: &str) -> Key {
    (folder.into(), "locals".into(), name.into(), Name::default())
}

fn body(parsed: &mut Parsed, (unit, chunk, block, _): Base) -> &mut Body {
    &mut Arc::make_mut(&mut parsed.units[unit].chunks[chunk]).body_mut().blocks[block].body
}

fn merge(base: &mut Body, other: &Body) {
    // These two merge argument by argument; one nested block of any other type replaces all of that type.
    let merges = |block: &Block| matches!(block.kind.as_str(), "lifecycle" | "required_providers");
    let arguments = other.attributes.iter().map(|attribute| attribute.name.as_str());
    let replaced: FxHashSet<&str> = arguments.chain(other.blocks.iter().map(Block::generates)).collect();
    base.attributes.retain(|old| !replaced.contains(old.name.as_str()));
    base.attributes.extend_from_slice(&other.attributes);
    base.blocks.retain(|old| merges(old) || !replaced.contains(old.generates()));
    for block in &other.blocks {
        match merges(block).then(|| base.blocks.iter_mut().find(|old| old.kind == block.kind)).flatten() {
            Some(old) => merge(&mut old.body, &block.body),
            None => base.blocks.push(block.clone()),
        }
    }
}
