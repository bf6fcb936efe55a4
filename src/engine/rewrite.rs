//! Fixes, and edits asked for in the graph.

use super::{Cache, Session};
use crate::config::{DeclKind, NodeId};
use crate::fix::{self, Goal};
use crate::report::{Declined, FixOptions, Rewrite};
use crate::rules::{Intent, Remedy, Results};
use crate::source::{Refusal, Workspace};

impl Session {
    /// Carries out one fix of one finding, both by index, and verifies the result.
    pub fn preview(&self, finding: usize, fix: usize) -> Result<Rewrite, Declined> {
        let findings = &self.analysis.results().findings;
        let goal = |&index: &usize| {
            Some(Goal {
                finding: findings[index].explained_by.or(Some(index)),
                remedy: findings[index].remedies.get(fix)?,
            })
        };
        let goals: Vec<Goal<'_>> = self.groups.get(finding).into_iter().flatten().filter_map(goal).collect();
        if goals.is_empty() {
            return Err("There is no such fix.".to_owned().into());
        }
        Ok(fix::mend(&self.analysis, &goals)?)
    }

    /// Takes each finding's first remedy, and repeats until nothing is left to mend.
    pub fn fix_all(&self, options: &FixOptions) -> Rewrite {
        fix::fix_all(&self.analysis, options)
    }

    /// Writes the `depends_on` that makes one resource or module wait for another.
    pub fn wait_for(&self, from: &str, to: &str) -> Result<Rewrite, Declined> {
        let Results { config, graph, .. } = self.analysis.results();
        let find = |address: &str| {
            let orderable = |&node: &NodeId| {
                config.decl(node).is_declared()
                    && (config.decl(node).kind.is_resource() || config.decl(node).kind == DeclKind::Call)
            };
            config
                .node_at(address)
                .filter(orderable)
                .ok_or_else(|| format!("`{address}` is not a resource or a module that is declared here."))
        };
        let (user, target) = (find(from)?, find(to)?);
        if user == target {
            return Err(format!("`{from}` cannot wait for itself.").into());
        } else if let Some(chain) = graph.chain(self.end_of(target), user) {
            return Err(Declined {
                reason: format!("`{to}` already waits for `{from}`, so this would close a cycle."),
                cycle: self.steps(&chain),
            });
        }
        let (title, intents) = (format!("Make `{from}` wait for `{to}`"), [Intent::WaitFor { user, target }]);
        let remedy = match config.decl(user).kind {
            DeclKind::Data => Remedy::review(
                title,
                "The data source is read during the apply whenever what it waits for has a change pending.",
                intents,
            ),
            _ => Remedy::safe(title, intents),
        };
        Ok(fix::mend(&self.analysis, &[Goal { finding: None, remedy: &remedy }])?)
    }

    /// A second session, of the text as a rewrite would leave it.
    pub fn rewritten(&self, rewrite: &Rewrite) -> Result<Self, Refusal> {
        Self::with_cache(self.after(rewrite), Cache { blocks: self.analysis.cache(), ..Cache::default() })
    }

    /// The workspace as it would be after a rewrite.
    pub fn after(&self, rewrite: &Rewrite) -> Workspace {
        let mut workspace = self.workspace().clone();
        for change in &rewrite.changes {
            workspace.files[change.file as usize].text.clone_from(&change.text);
        }
        workspace
    }
}
