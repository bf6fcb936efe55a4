//! Gives a resource, a data source or a module call a new name, wherever it is mentioned.
//!
//! It reads the files as they are written, before overrides are merged, so that an override's header and
//! the arguments that it hides are renamed too. Where a mention might be missed, nothing is changed.

use std::collections::BTreeSet;

use super::mentions::{self, Role};
use super::{Cursor, moves};
use crate::config::{Config, Decl, DeclKind, Module, ScopeId};
use crate::engine::Session;
use crate::report::{Change, Declined, Fix, Rewrite, Safety};
use crate::rules::Analysis;
use crate::sorting::{Arrange, gather};
use crate::source::lexer::is_word;
use crate::source::{Span, Workspace, path};
use crate::syntax::{Parsed, Unit};

/// What is renamed. It outlives the reading in which it was found.
struct Subject {
    folder: String,
    kind: DeclKind,
    type_name: String,
    name: String,
}

impl Subject {
    fn is(&self, module: &Module<'_>, decl: &Decl<'_>) -> bool {
        let own = (self.folder.as_str(), self.kind, self.type_name.as_str(), self.name.as_str());
        (module.folder, decl.kind, decl.type_name, decl.name) == own
    }
}

impl Session {
    /// Renames what is declared or mentioned at a position, and adds its `moved` block if it has state.
    pub fn rename(&self, file: u32, offset: u32, name: &str) -> Result<Rewrite, Declined> {
        let subject = self
            .at(file, offset, |cursor| cursor.renamed())
            .ok_or_else(|| "There is no resource, data source or module call here.".to_owned())??;
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') || !name.chars().all(is_word) {
            let rule = "A name starts with a letter or an underscore, and holds only those, digits and dashes.";
            return Err(rule.to_owned().into());
        }
        let workspace = self.workspace();
        let written = Parsed::new(workspace, self.analysis.cache()).map_err(|refusal| refusal.0)?;
        let config = rooted(workspace, &written, &subject.folder)?;
        let find = |name| config.find(ScopeId::ROOT, (subject.kind, &subject.type_name, name));
        let decl = config.decl(find(&subject.name).ok_or_else(unverified)?);
        match find(name).map(|taken| config.decl(taken)) {
            Some(_) if name == subject.name => return Err("That is its name already.".to_owned().into()),
            Some(taken) => {
                let how = if taken.is_declared() { "declared" } else { "mentioned, and may be declared out of view" };
                return Err(format!("`{}` is already {how}.", taken.address()).into());
            }
            None => check_readable(&config, &subject)?,
        }
        let mut edits = name_edits(&config, &subject, name)?;
        let mut cost = String::new();
        if matches!(subject.kind, DeclKind::Resource | DeclKind::Call) {
            moves::check_version(&self.analysis.results().config).and(moves::check_version(&config))?;
            // An override file may come first by name, and cannot hold a `moved` block.
            let module = config.module(ScopeId::ROOT);
            let bases = module.units.iter().filter(|unit| unit.role == path::Role::Config);
            let mut blocks = bases.flat_map(|unit| &unit.chunks).flat_map(|chunk| &chunk.body.blocks);
            let base = blocks.find(|block| {
                module.declared_by(block).is_some_and(|it| subject.is(module, &module.decls[it as usize]))
            });
            edits.extend(moves::record(
                &config,
                &Decl { span: base.map_or(decl.span, |it| it.span), ..decl.clone() },
                name,
            )?);
            cost.push_str("The `moved` block carries its state over, and needs Terraform 1.1 or later.");
        }
        if subject.kind == DeclKind::Call {
            cost.push_str(" Run `terraform init` again afterwards.");
        }
        let safety = if cost.is_empty() { Safety::Safe } else { Safety::Review };
        let applied = vec![Fix { title: format!("Rename `{}` to `{name}`", decl.address()), safety, cost }];
        let rewrite = Rewrite { applied, declined: Vec::new(), changes: splice(workspace, edits) };
        self.verify_rename(&rewrite, &subject, name)?;
        Ok(rewrite)
    }

    /// The module must declare and mention what it did before, but for the one name.
    fn verify_rename(&self, rewrite: &Rewrite, subject: &Subject, name: &str) -> Result<(), String> {
        let after = Analysis::new(self.after(rewrite), self.analysis.cache()).map_err(|refusal| refusal.0)?;
        let (before, after) = (&self.analysis.results().config, &after.results().config);
        let errors = |config: &Config<'_>| {
            config.parsed.units.iter().flat_map(|unit| &unit.chunks).filter(|chunk| chunk.error.is_some()).count()
        };
        let before = rooted(before.workspace, before.parsed, &subject.folder)?;
        let after = rooted(after.workspace, after.parsed, &subject.folder)?;
        let (old, new) = (before.module(ScopeId::ROOT), after.module(ScopeId::ROOT));
        let same = |(was, is): (&Decl<'_>, &Decl<'_>)| {
            let kind = if was.kind == DeclKind::CallEnd { DeclKind::Call } else { was.kind };
            let expected = if subject.is(old, &Decl { kind, ..was.clone() }) { name } else { was.name };
            (was.kind, was.type_name, expected) == (is.kind, is.type_name, is.name)
                && was.references.iter().map(|it| it.target).eq(is.references.iter().map(|it| it.target))
        };
        let kept = old.decls.len() == new.decls.len() && old.decls.iter().zip(&new.decls).all(same);
        (kept && errors(&before) == errors(&after)).then_some(()).ok_or_else(unverified)
    }
}

impl Cursor<'_> {
    fn renamed(&self) -> Option<Result<Subject, String>> {
        let mut node = self.mention()?.target;
        if self.config.decl(node).kind == DeclKind::Output && self.config.scope_of(node) != self.scope {
            node = self.config.scope(self.config.scope_of(node)).call?;
        }
        let (module, decl) = (self.config.module(self.config.scope_of(node)), self.config.decl(node));
        (decl.kind.is_resource() || decl.kind == DeclKind::Call).then(|| {
            if !decl.is_declared() {
                return Err(format!("`{}` is not declared in these files.", decl.address()));
            } else if module.is_downloaded() {
                return Err(format!("`{}` is in a module that `terraform init` downloaded.", decl.address()));
            }
            let (type_name, name) = (decl.type_name.into(), decl.name.into());
            Ok(Subject { folder: module.folder.into(), kind: decl.kind, type_name, name })
        })
    }
}

fn unverified() -> String {
    "The renamed configuration would not have the same references, so nothing was changed.".into()
}

fn rooted<'a>(workspace: &'a Workspace, parsed: &'a Parsed, folder: &'a str) -> Result<Config<'a>, String> {
    Config::rooted(workspace, parsed, Some(folder)).map_err(|refusal| refusal.0)
}

/// Refuses where the old name stands in text that was not read.
fn check_readable(config: &Config<'_>, subject: &Subject) -> Result<(), String> {
    let files = &config.workspace.files;
    let address = format!("{}.{}", subject.type_name, subject.name);
    for unit in &config.module(ScopeId::ROOT).units {
        let mut broken = unit.chunks.iter().filter(|chunk| chunk.error.is_some());
        let holds = |text: &str| text.contains(&subject.name) && text.contains(&subject.type_name);
        if broken.any(|chunk| holds(&files[chunk.span.file as usize].text[chunk.span.range()])) {
            return Err(format!("A block in {} that may mention it has a syntax error. Mend that first.", unit.path));
        }
    }
    let read: BTreeSet<usize> = gather(config.parsed.units.iter().map(|unit| unit.span.file as usize));
    let hidden = files.iter().enumerate().find(|(index, file)| {
        let beside = path::folder(&file.path) == subject.folder && path::role(&file.path).is_some();
        beside && !read.contains(index) && file.text.contains(&address)
    });
    hidden
        .map_or(Ok(()), |(_, file)| Err(format!("{} mentions it, and a .tofu file stands in for that one.", file.path)))
}

/// The new name for each mention: in its own module, and in any `import` or `removed` block that reaches in.
fn name_edits(config: &Config<'_>, subject: &Subject, name: &str) -> Result<Vec<(Span, String)>, String> {
    let reaches_in = |unit: &&Unit| {
        let blocks = unit.chunks.iter().flat_map(|chunk| &chunk.body.blocks);
        let mut addresses = blocks.filter(|block| block.labels.is_empty()).flat_map(|block| &block.body.attributes);
        addresses.any(|it| matches!(it.name.as_str(), "to" | "from") && it.value.names().contains(&&*subject.name))
    };
    let callers = config.parsed.units.iter().filter(reaches_in).map(|unit| path::folder(&unit.path));
    let mut spans = BTreeSet::new();
    for folder in gather::<_, BTreeSet<_>>(callers.chain([subject.folder.as_str()])) {
        let config = &rooted(config.workspace, config.parsed, folder)?;
        let named = mentions::in_scope(config, ScopeId::ROOT).into_iter().filter(|mention| {
            let module = config.module(config.scope_of(mention.target));
            mention.role != Role::Moves && subject.is(module, config.decl(mention.target))
        });
        spans.extend(named.map(|mention| mention.span));
    }
    let edit = |span: Span| {
        let unit = config.parsed.unit_at(span).ok_or_else(unverified)?;
        let text = &config.workspace.files[span.file as usize].text;
        if config.is_json(span) {
            return Err(format!("{} mentions it, and Unknot does not rewrite JSON.", unit.path));
        }
        let before = text[span.range()].strip_suffix(&subject.name).ok_or_else(unverified)?;
        Ok((Span { start: span.start + before.len() as u32, ..span }, name.to_owned()))
    };
    spans.into_iter().map(edit).collect()
}

fn splice(workspace: &Workspace, mut edits: Vec<(Span, String)>) -> Vec<Change> {
    edits.arrange();
    edits.dedup();
    let change = |edits: &[(Span, String)]| {
        let file = edits[0].0.file;
        let (old, mut text, mut at) = (&workspace.files[file as usize].text, String::new(), 0);
        for (span, new) in edits {
            text.extend([&old[at..span.start as usize], new]);
            at = span.end as usize;
        }
        Change { file, text: text + &old[at..] }
    };
    edits.chunk_by(|a, b| a.0.file == b.0.file).map(change).collect()
}
