//! References, found from the declaration that they mention.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{Config, NodeId, Reference};

/// By module and declaration: each declaration that mentions it, and the place among that one's references.
type Index = FxHashMap<(usize, u32), Vec<(usize, usize)>>;

#[derive(Debug, Default)]
pub(super) struct Readers(OnceCell<Index>);

impl<'a> Config<'a> {
    /// Every mention of a declaration in its own module.
    pub fn references_to(&self, node: NodeId) -> impl Iterator<Item = &Reference<'a>> {
        let scope = self.scope_of(node);
        let key = (self.scope(scope).module, node.0 - self.node(scope, 0).0);
        let mentions = self.readers.0.get_or_init(|| self.index_readers()).get(&key).into_iter().flatten();
        mentions.map(move |&(user, at)| &self.module(scope).decls[user].references[at])
    }

    fn index_readers(&self) -> Index {
        let mut all = Index::default();
        for (index, module) in self.modules.iter().enumerate() {
            for (user, decl) in module.decls.iter().enumerate() {
                for (at, reference) in decl.references.iter().enumerate() {
                    all.entry((index, reference.target)).or_default().push((user, at));
                }
            }
        }
        all
    }
}
