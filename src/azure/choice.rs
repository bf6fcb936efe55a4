//! Which azurerm version a configuration is judged for.

use super::facts::releases::{self, Versions, versions};
use super::facts::renames::{SPELLINGS, Spelling};
use super::facts::{roles, short};
use crate::config::{Config, DeclKind, NodeId, Requirement, Version};
use crate::sorting::Arrange;
use crate::source::{Refusal, Span};

pub struct Choice {
    pub version: Version,
    /// Ends the sentence "azurerm 3.62.1, ...".
    pub reason: String,
    /// Nothing but its being the newest speaks for its major version.
    pub is_guess: bool,
    /// The spellings in use that only some versions have.
    pub spellings: Vec<&'static Spelling>,
}

/// Each use of a spelling that only some versions have.
fn spellings<'c>(config: &'c Config<'_>) -> impl Iterator<Item = (NodeId, &'static Spelling, Span)> + 'c {
    let mut by_type: rustc_hash::FxHashMap<&str, Vec<&Spelling>> = rustc_hash::FxHashMap::default();
    SPELLINGS.iter().for_each(|row| by_type.entry(row.type_name).or_default().push(row));
    config.nodes().filter(|&node| config.decl(node).kind == DeclKind::Resource).flat_map(move |node| {
        let decl = config.decl(node);
        let written = |row: &&'static Spelling| {
            let nested = || decl.body().nested(row.argument).next().map(crate::syntax::Block::header);
            let span = if row.argument.is_empty() {
                decl.block.map(|_| decl.header())
            } else {
                decl.body().attribute(row.argument).map(|it| it.span).or_else(nested)
            };
            Some((node, *row, span?))
        };
        by_type.get(short(decl.type_name)).into_iter().flatten().filter_map(written).collect::<Vec<_>>()
    })
}

/// Each such spelling once.
fn spellings_in_use(config: &Config<'_>) -> Vec<&'static Spelling> {
    let mut seen = rustc_hash::FxHashSet::default();
    spellings(config).map(|(_, row, _)| row).filter(|row| seen.insert(std::ptr::from_ref(*row))).collect()
}

/// What is written that a version does not have.
pub fn blockers(config: &Config<'_>, version: Version) -> Vec<(NodeId, &'static Spelling, Span)> {
    spellings(config).filter(|(_, row, _)| !row.versions.has(version)).collect()
}

/// Whether some access policy spells a permission as only 1.x and 2.x allow.
fn has_lax_permissions(config: &Config<'_>) -> bool {
    let mut found = false;
    for decl in config
        .modules
        .iter()
        .flat_map(|module| &module.decls)
        .filter(|decl| matches!(short(decl.type_name), "key_vault" | "key_vault_access_policy"))
    {
        decl.body().walk(None, &mut |_, attribute| {
            found |= attribute.name.ends_with("_permissions")
                && attribute.value.items().iter().any(|item| item.as_str().and_then(roles::respelled).is_some());
        });
    }
    found
}

impl Choice {
    pub fn new(config: &Config<'_>) -> Result<Self, Refusal> {
        let spellings = spellings_in_use(config);
        let firm = |version, reason: &str| {
            Ok(Self { version, reason: reason.to_owned(), is_guess: false, spellings: spellings.clone() })
        };
        if let Some(chosen) = &config.workspace.settings.provider_version {
            let version = Version::parse(chosen)
                .ok_or_else(|| Refusal(format!("\"{chosen}\" is not a provider version. Write one such as 3.73.0.")))?;
            return firm(version, "as you chose");
        }
        let requirements = config.requirements("azurerm");
        // Terraform will not use a lock that the constraints have left behind.
        let allowed = |version: &Version| requirements.iter().all(|it| it.constraint.allows(*version));
        if let Some(version) = config.locked_version("azurerm").map(|(version, _)| version).filter(allowed) {
            return firm(version, "from .terraform.lock.hcl");
        }
        let named = config.parsed.log.version.as_ref().and_then(|(text, _)| Version::parse(text));
        if let Some(version) = named
            .filter(|&named| !requirements.iter().any(|it| it.constraint.floor() > named && precedes_code(config, it)))
        {
            return firm(version, "as the pasted text says");
        }
        Ok(Self::newest(config, &requirements, spellings))
    }

    /// Whether to write 5.0's spelling. A guess at the version is not enough, since most configurations are older.
    pub fn writes_five(&self) -> bool {
        self.version.0 >= 5 && !self.is_guess
    }

    fn newest(config: &Config<'_>, requirements: &[Requirement], spellings: Vec<&'static Spelling>) -> Self {
        let mut candidates: Vec<Version> =
            releases::releases().chain(requirements.iter().flat_map(|it| it.constraint.bounds())).collect();
        candidates.arrange();
        candidates.dedup();
        // A condition that would leave no version is passed over. True if it lowered the newest.
        let mut narrow = |allows: &dyn Fn(Version) -> bool| {
            let newest = candidates.last().copied();
            if candidates.iter().any(|&version| allows(version)) {
                candidates.retain(|&version| allows(version));
            }
            candidates.last().copied() != newest
        };
        // A bound such as `< 6.0` names a version that may not exist; one that is required must.
        let floor = requirements.iter().map(|it| it.constraint.floor()).max().unwrap_or_default();
        let known: Vec<Version> = releases::releases().collect();
        narrow(&|version| version == floor || known.binary_search(&version).is_ok());
        requirements.iter().for_each(|it| _ = narrow(&|version| it.constraint.allows(version)));
        let mut reason = if requirements.is_empty() {
            "the newest, since nothing says otherwise"
        } else {
            "the newest that the version constraints allow"
        }
        .to_owned();
        let has = |row: &Spelling| match row.argument {
            "" => format!("has `azurerm_{}`", row.type_name),
            argument => format!("has `azurerm_{}.{argument}`", row.type_name),
        };
        let mut written: Vec<(Versions, String)> = spellings.iter().map(|row| (row.versions, has(row))).collect();
        written.extend(
            has_lax_permissions(config).then(|| (versions!(..(3, 0)), "takes permissions in lower case".to_owned())),
        );
        for (versions, what) in written {
            if narrow(&|version| versions.has(version)) {
                reason =
                    format!("the newest {}that {what}", if requirements.is_empty() { "" } else { "allowed version " });
            }
        }
        let (oldest, version) = (candidates[0], candidates[candidates.len() - 1]);
        Self { version, reason, is_guess: oldest.0 < version.0, spellings }
    }
}

/// Whether a constraint belongs to the configuration that a pasted log came from, and not to an answer further down.
/// If it then asks for more than the log's version, the configuration has moved on since.
fn precedes_code(config: &Config<'_>, requirement: &Requirement) -> bool {
    let resources = config
        .modules
        .iter()
        .flat_map(|module| &module.decls)
        .filter(|decl| decl.kind == DeclKind::Resource && decl.is_declared());
    let logged_here = config.parsed.log.version.as_ref().is_some_and(|(_, span)| span.file == requirement.span.file);
    !logged_here
        || resources
            .into_iter()
            .all(|decl| decl.span.file != requirement.span.file || decl.span.start > requirement.span.start)
}
