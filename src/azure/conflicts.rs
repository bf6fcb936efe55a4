//! Settings that both a resource and a standalone one own.

use super::estate::Estate;
use super::facts::conflicts::{TWO_FORMS, TwoForms};
use crate::eval::{Assumed, InstanceId};
use crate::source::Span;

pub struct Conflict {
    pub forms: &'static TwoForms,
    pub parent: InstanceId,
    pub standalone: InstanceId,
    /// Where the inline form is written; `None` where its very absence undoes the standalone resource.
    pub inline: Option<Span>,
    /// False where the inline form is a `dynamic` block or a value that may be empty.
    pub certain: bool,
    pub assumed: Assumed,
}

impl Estate<'_> {
    pub fn conflicts(&self) -> Vec<Conflict> {
        let mut conflicts = Vec::new();
        for forms in TWO_FORMS {
            let kind = format!("azurerm_{}", forms.parent);
            for standalone in self.managed(forms.standalone) {
                let Some((parent, link)) = self.linked(standalone, forms.links, &kind) else { continue };
                let Some(parent) = parent
                    .instance()
                    .filter(|&id| self.is_managed(id) && !self.is_azapi(id) && !self.decl(id).ignores(forms.inline))
                else {
                    continue;
                };
                let (own, other) = (self.object(parent), self.eval.instance(standalone));
                let (argument, blocks) = (own.get(forms.inline), own.blocks(forms.inline));
                let assumed = link.assumed | other.assumed | argument.assumed;
                let conflict = |inline, certain: bool, more| Conflict {
                    forms,
                    parent,
                    standalone,
                    inline,
                    certain: certain && (other.when.is_none() || other.when == self.eval.instance(parent).when),
                    assumed: assumed | more,
                };
                // Encryption with Microsoft's own key sets nothing for the server to undo.
                let sets_key = forms.parent != "mssql_server" || self.get(standalone, "key_vault_key_id").is_set();
                conflicts.extend(match blocks.first() {
                    _ if argument.is_set() => Some(conflict(
                        Some(argument.span),
                        argument.value.term().is_none() || argument.value.attribute().is_some(),
                        Assumed::default(),
                    )),
                    Some(block) => {
                        Some(conflict(Some(block.span), blocks.iter().any(|block| block.certain), block.assumed))
                    }
                    None => (forms.when_omitted.has(self.version) && sets_key)
                        .then(|| conflict(None, true, Assumed::default())),
                });
            }
        }
        conflicts
    }
}
