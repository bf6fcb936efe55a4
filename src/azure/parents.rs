//! Children that name a parent in view, and state another resource group than its own.

use super::estate::Estate;
use super::facts::names;
use super::mentions::Denoted;
use crate::eval::{Arg, InstanceId, Likeness};

/// A child that names its parent, with the group that each states.
pub struct Parentage<'a> {
    pub child: InstanceId,
    pub parent: InstanceId,
    pub name: Arg<'a>,
    pub child_group: Arg<'a>,
    pub parent_group: Arg<'a>,
}

impl<'a> Estate<'a> {
    /// Each child that names a parent in view, where no parent of that name is in the group that the child states.
    pub fn parentages(&self) -> Vec<Parentage<'a>> {
        const GROUP: &str = "resource_group_name";
        let mut found = Vec::new();
        let mut denoted = Denoted::default();
        for &child in &self.all {
            let decl = self.decl(child);
            for attribute in decl
                .body()
                .attributes
                .iter()
                .filter(|it| it.name.ends_with("_name") && it.name != GROUP && decl.body().get(GROUP).is_some())
            {
                for &(kind, _) in
                    self.denoted(decl.type_name, &attribute.name, &mut denoted).iter().filter(|(_, parent)| *parent)
                {
                    let (name, child_group) = (self.get(child, &attribute.name), self.get(child, GROUP));
                    let namesakes = self.called(kind, &name.value);
                    let nearest = self.nearest(child, namesakes);
                    if nearest.iter().any(|&id| self.get(id, GROUP).value.folded() == child_group.value.folded()) {
                        continue;
                    }
                    let meant = if names::is_global(kind) { nearest } else { self.read_among(child, &name, namesakes) };
                    let parent = meant
                        .into_iter()
                        .find(|&id| self.same_provider(child, id) == Likeness::Same)
                        .map(|parent| (parent, self.get(parent, GROUP)))
                        .filter(|(_, group)| group.is_set());
                    found.extend(parent.map(|(parent, parent_group)| Parentage {
                        child,
                        parent,
                        name,
                        child_group,
                        parent_group,
                    }));
                }
            }
        }
        found
    }
}
