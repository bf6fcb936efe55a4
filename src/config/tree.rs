//! The call tree: every declaration, once for each place where its module is called.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::folders::{Folders, local_source};
use super::module::{Decl, DeclKind, Key, Module};
use super::readers::Readers;
use super::references::Reference;
use crate::sorting::Arrange;
use crate::source::path::{self, Role};
use crate::source::{Kind, Refusal, Span, Workspace, limits};
use crate::syntax::{Parsed, Unit};

/// Locals are not blocks, but modules that fan out multiply them all the same.
const MOST_NODES: usize = 10 * limits::BLOCKS;
const MOST_REFERENCES: usize = 2_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeId(pub u32);

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

/// A module where it is called.
#[derive(Debug)]
pub struct Scope {
    /// An index into [`Config::modules`].
    pub module: usize,
    /// The `module` block; `None` for the root.
    pub call: Option<NodeId>,
    /// `module.a.module.b.`, or nothing for the root.
    pub prefix: String,
    /// Its declarations, and those of all that it calls.
    pub size: usize,
    nodes: Range<u32>,
}

#[derive(Debug)]
pub struct Config<'a> {
    pub workspace: &'a Workspace,
    pub parsed: &'a Parsed,
    /// The modules in use, the root first.
    pub modules: Vec<Module<'a>>,
    /// A caller comes before what it calls.
    pub scopes: Vec<Scope>,
    /// Every folder that could be the root, likeliest first.
    pub roots: Vec<&'a str>,
    /// The root's variable files, weakest first.
    pub var_files: Vec<&'a Unit>,
    owners: Vec<ScopeId>,
    callees: FxHashMap<NodeId, ScopeId>,
    pub(super) readers: Readers,
}

impl<'a> Config<'a> {
    pub fn new(workspace: &'a Workspace, parsed: &'a Parsed) -> Result<Self, Refusal> {
        Self::rooted(workspace, parsed, workspace.settings.root.as_deref())
    }

    /// With a chosen folder as the root module, whatever the settings say.
    pub fn rooted(workspace: &'a Workspace, parsed: &'a Parsed, root: Option<&'a str>) -> Result<Self, Refusal> {
        let folders = Folders::new(parsed, workspace.kind == Kind::Project);
        let roots = folders.roots();
        let chosen =
            root.filter(|root| workspace.kind == Kind::Project && root.is_empty() || folders.module(root).is_some());
        let root = chosen.or(roots.first().copied()).unwrap_or_default();
        let mut var_files: Vec<&Unit> = folders
            .units(root)
            .iter()
            .copied()
            .filter(|unit| unit.role == Role::Variables && path::auto_rank(&unit.path).is_some())
            .collect();
        var_files.arrange_by_key(|unit| (path::auto_rank(&unit.path), &unit.path));
        for name in &workspace.settings.var_files {
            var_files.extend(parsed.units.iter().find(|unit| unit.path == *name));
        }
        let modules = vec![Module::new(root, folders.units(root))];
        let mut config = Self {
            workspace,
            parsed,
            modules,
            scopes: Vec::new(),
            roots,
            var_files,
            owners: Vec::new(),
            callees: FxHashMap::default(),
            readers: Readers::default(),
        };
        config.expand(&folders)?;
        Ok(config)
    }

    /// Breadth first, so that each scope's nodes are numbered together.
    fn expand(&mut self, folders: &Folders<'a>) -> Result<(), Refusal> {
        let installed = folders.installed(self.modules[0].folder);
        let mut known = FxHashMap::from_iter([(self.modules[0].folder, 0)]);
        let mut blocks = self.open(0, None, String::new());
        let (mut next, mut references) = (0, 0);
        while let Some(&owner) = self.owners.get(next) {
            let call = NodeId(next as u32);
            next += 1;
            if blocks > limits::BLOCKS || self.owners.len() > MOST_NODES {
                return Err(Refusal(
                    "The configuration has more than 50,000 blocks once its modules are expanded, which is the limit."
                        .into(),
                ));
            }
            references += self.decl(call).references.len();
            if references > MOST_REFERENCES {
                return Err(Refusal(
                    "The configuration has more than 2,000,000 references once its modules are expanded, which is the limit."
                        .into(),
                ));
            }
            let Some(folder) = self.source(call, folders, &installed) else { continue };
            let address = self.address(call);
            if self.ancestry(owner).any(|scope| self.module(scope).folder == folder) {
                return Err(Refusal(format!(
                    "{address} calls a module that it is already inside, so the calls would pass the limit of 32 levels of modules."
                )));
            } else if self.ancestry(owner).count() > limits::MODULE_DEPTH {
                return Err(Refusal(format!(
                    "{address} is nested more than 32 levels of modules deep, which is the limit."
                )));
            }
            let module = *known.entry(folder).or_insert_with(|| {
                self.modules.push(Module::new(folder, folders.units(folder)));
                self.modules.len() - 1
            });
            self.callees.insert(call, ScopeId(self.scopes.len() as u32));
            blocks += self.open(module, Some(call), address + ".");
        }
        for scope in (1..self.scopes.len()).rev() {
            let parent = self.parent(ScopeId(scope as u32)).unwrap_or(ScopeId::ROOT);
            self.scopes[parent.0 as usize].size += self.scopes[scope].size;
        }
        Ok(())
    }

    /// Adds a scope, and gives its number of blocks.
    fn open(&mut self, module: usize, call: Option<NodeId>, prefix: String) -> usize {
        let decls = &self.modules[module].decls;
        let first = self.owners.len();
        self.owners.resize(first + decls.len(), ScopeId(self.scopes.len() as u32));
        self.scopes.push(Scope {
            module,
            call,
            prefix,
            size: decls.len(),
            nodes: first as u32..self.owners.len() as u32,
        });
        decls.iter().filter(|decl| decl.block.is_some() && decl.kind != DeclKind::CallEnd).count()
    }

    /// The folder that a node calls, if it is a call and the folder is in view.
    fn source(&self, call: NodeId, folders: &Folders<'a>, installed: &BTreeMap<&str, String>) -> Option<&'a str> {
        let decl = self.decl(call);
        let block = decl.block.filter(|_| decl.kind == DeclKind::Call)?;
        let scope = self.scope_of(call);
        let here = self.module(scope).folder;
        match local_source(here, block) {
            Some(folder) if self.workspace.kind == Kind::Paste => {
                folders.module(&folder).or_else(|| folders.module_like(&folder)).filter(|folder| *folder != here)
            }
            Some(folder) => folders.module(&folder),
            None => {
                let outer = self.scope(scope).prefix.split('.').skip(1).step_by(2);
                folders.module(installed.get(outer.chain([decl.name]).collect::<Vec<_>>().join(".").as_str())?)
            }
        }
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.owners.len() as u32).map(NodeId)
    }

    pub fn nodes_in(&self, scope: ScopeId) -> impl Iterator<Item = NodeId> + use<> {
        self.scope(scope).nodes.clone().map(NodeId)
    }

    pub fn scope_ids(&self) -> impl Iterator<Item = ScopeId> + use<> {
        (0..self.scopes.len() as u32).map(ScopeId)
    }

    pub fn scope(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope.0 as usize]
    }

    pub fn scope_of(&self, node: NodeId) -> ScopeId {
        self.owners[node.0 as usize]
    }

    pub fn module(&self, scope: ScopeId) -> &Module<'a> {
        &self.modules[self.scope(scope).module]
    }

    pub fn decl(&self, node: NodeId) -> &Decl<'a> {
        let scope = self.scope(self.scope_of(node));
        &self.modules[scope.module].decls[(node.0 - scope.nodes.start) as usize]
    }

    /// A module's declaration, by its index, in one scope.
    pub fn node(&self, scope: ScopeId, decl: u32) -> NodeId {
        NodeId(self.scope(scope).nodes.start + decl)
    }

    pub fn find(&self, scope: ScopeId, key: Key<'_>) -> Option<NodeId> {
        self.module(scope).find(key).map(|decl| self.node(scope, decl))
    }

    /// The scope that a call opens, if its source is in view.
    pub fn callee(&self, call: NodeId) -> Option<ScopeId> {
        self.callees.get(&call).copied()
    }

    pub fn parent(&self, scope: ScopeId) -> Option<ScopeId> {
        self.scope(scope).call.map(|call| self.scope_of(call))
    }

    /// A scope, then its callers up to the root.
    pub fn ancestry(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.parent(scope))
    }

    /// The innermost scope that holds both.
    pub fn common_scope(&self, a: ScopeId, b: ScopeId) -> ScopeId {
        self.ancestry(a).find(|&scope| self.ancestry(b).any(|other| other == scope)).unwrap_or(ScopeId::ROOT)
    }

    /// The same declaration in every scope of its module, this one included.
    pub fn twins(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let own = self.scope(self.scope_of(node));
        let same = self.scopes.iter().filter(move |scope| scope.module == own.module);
        same.map(move |scope| NodeId(scope.nodes.start + node.0 - own.nodes.start))
    }

    /// What a reference written in a scope waits for: an output if the syntax names one, else a whole module.
    pub fn target(&self, scope: ScopeId, reference: &Reference<'_>) -> NodeId {
        let node = self.node(scope, reference.target);
        let Some(callee) = (self.decl(node).kind == DeclKind::Call).then(|| self.callee(node)).flatten() else {
            return node;
        };
        reference
            .member
            .and_then(|name| self.find(callee, (DeclKind::Output, "output", name)))
            .unwrap_or(NodeId(node.0 + 1))
    }

    /// Whether a stretch of text is in JSON syntax.
    pub fn is_json(&self, span: Span) -> bool {
        self.parsed.chunk_at(span).is_some_and(|chunk| chunk.is_json)
    }

    /// Whether a node stands for something out of view.
    pub fn is_placeholder(&self, node: NodeId) -> bool {
        let decl = self.decl(node);
        match decl.kind {
            DeclKind::Call => self.callee(node).is_none(),
            kind => kind.is_resource() && !decl.is_declared(),
        }
    }
}
