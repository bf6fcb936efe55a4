//! Data sources that look up what is made here: replacing them, and the danger in deferring them.

use super::Refused;
use super::ops::Op;
use super::plan::Plan;
use super::verify::is_protected;
use crate::config::NodeId;
use crate::rules::{Referent, index};
use crate::source::Span;

/// A vault, an account or an object in one is replaced when one of these is unknown in a plan.
const PLACEMENT: [&str; 8] = [
    "name",
    "location",
    "resource_group_name",
    "parent_id",
    "key_vault_id",
    "vault_uri",
    "storage_account_id",
    "storage_account_name",
];

impl Plan<'_, '_> {
    /// A deferred read makes the data source's attributes unknown in the plan.
    pub fn check_deferral(&self, data: NodeId) -> Result<(), Refused> {
        let estate = self.estate();
        for &id in estate.all.iter().filter(|&&id| {
            estate.is_managed(id) && is_protected(estate.kind(id)) && self.graph.waits_for(estate.node(id), data)
        }) {
            for argument in PLACEMENT {
                let mut reads = false;
                estate
                    .get(id, argument)
                    .value
                    .walk(&mut |part| reads |= part.attribute().is_some_and(|(source, _)| estate.node(source) == data));
                if reads {
                    let (user, data) = (self.say(estate.node(id)), self.say(data));
                    return Err(format!(
                        "{user} takes its `{argument}` from {data}. Deferring that read would make later plans replace it, so pass the value in instead."
                    ));
                }
            }
        }
        Ok(())
    }

    pub fn use_resource(&mut self, data: NodeId, resource: NodeId) -> Result<(), Refused> {
        let (scope, estate) = (self.config.scope_of(data), self.estate());
        let [lookup] = self.eval.instances(data)[..] else {
            return Err(format!("{} has several instances.", self.say(data)));
        };
        let key = self
            .eval
            .instance(estate.canonical(lookup))
            .key
            .map(|key| index(&key).filter(|_| key.is_known()).ok_or("Which instance it looks up cannot be told."));
        let index = key.transpose()?.unwrap_or_default();
        for reference in self.config.references_to(data) {
            let text = self.texts.at(reference.span);
            if self.config.scope_of(resource) == scope {
                let address = self.decl(resource).address() + if reference.is_depends_on() { "" } else { &index };
                self.push(Op::Replace {
                    at: reference.address,
                    text: if text.starts_with('"') { format!("\"{address}\"") } else { address },
                });
                continue;
            }
            let attribute = reference.member.unwrap_or("id");
            let read = Span { start: reference.address.end, ..reference.span };
            let end = self
                .texts
                .at(read)
                .find(attribute)
                .map_or(reference.span.end, |at| read.start + (at + attribute.len()) as u32);
            let text = self
                .express(scope, &Referent { node: resource, index: index.clone(), attribute: attribute.to_owned() })?;
            self.push(Op::Replace { at: reference.span.until(end), text });
        }
        self.remove(self.decl(data).span);
        Ok(())
    }
}
