//! Inline blocks into the standalone resources that do the same.

use rustc_hash::FxHashMap;

use super::lift::Repeat;
use super::ops::Op;
use super::plan::Plan;
use super::{Refused, writer};
use crate::azure::{AccessNeed, Estate, Grants, Principal, Thing};
use crate::config::{DeclKind, NodeId, ScopeId};
use crate::sorting::Arrange;
use crate::syntax::{Block, ExprKind};

/// `import` blocks take `for_each` from Terraform 1.7.
const IMPORTS_FROM: u16 = 7;

struct Standalone {
    inline: &'static str,
    type_name: &'static str,
    /// Its arguments that name the parent, and the parent's attribute for each.
    links: &'static [(&'static str, &'static str)],
    /// What follows the parent's ID in its own, and the argument that follows that.
    id: Option<(&'static str, &'static str)>,
    /// The service that it is written through, if it uses a data plane.
    service: Option<&'static str>,
}

const GROUP: (&str, &str) = ("resource_group_name", "resource_group_name");
const VAULT: &[(&str, &str)] = &[("key_vault_id", "id")];
const ACCOUNT: &[(&str, &str)] = &[("storage_account_id", "id")];

const STANDALONE: [Standalone; 7] = [
    Standalone {
        inline: "access_policy",
        type_name: "azurerm_key_vault_access_policy",
        links: VAULT,
        id: Some(("objectId", "object_id")),
        service: None,
    },
    Standalone {
        inline: "subnet",
        type_name: "azurerm_subnet",
        links: &[GROUP, ("virtual_network_name", "name")],
        id: Some(("subnets", "name")),
        service: None,
    },
    Standalone {
        inline: "security_rule",
        type_name: "azurerm_network_security_rule",
        links: &[GROUP, ("network_security_group_name", "name")],
        id: Some(("securityRules", "name")),
        service: None,
    },
    Standalone {
        inline: "route",
        type_name: "azurerm_route",
        links: &[GROUP, ("route_table_name", "name")],
        id: Some(("routes", "name")),
        service: None,
    },
    Standalone {
        inline: "contact",
        type_name: "azurerm_key_vault_certificate_contacts",
        links: VAULT,
        id: None,
        service: Some("vault"),
    },
    Standalone {
        inline: "static_website",
        type_name: "azurerm_storage_account_static_website",
        links: ACCOUNT,
        id: None,
        service: Some("blob"),
    },
    Standalone {
        inline: "queue_properties",
        type_name: "azurerm_storage_account_queue_properties",
        links: ACCOUNT,
        id: None,
        service: Some("queue"),
    },
];

/// An inline subnet's arguments that a standalone one leaves to an association: its type, and its argument.
const ASSOCIATIONS: [(&str, &str, &str); 2] = [
    ("security_group", "azurerm_subnet_network_security_group_association", "network_security_group_id"),
    ("route_table_id", "azurerm_subnet_route_table_association", "route_table_id"),
];

/// Who is granted what, and what managed resources need of each vault.
pub(super) struct Access<'a> {
    grants: Grants<'a>,
    needs: FxHashMap<NodeId, Vec<AccessNeed<'a>>>,
}

impl<'a> Access<'a> {
    fn new(estate: &Estate<'a>) -> Self {
        let mut needs: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for need in estate.access_needs(&estate.network_needs()) {
            if let Some(vault) = need.vault.instance().filter(|_| estate.is_managed(need.user)) {
                needs.entry(estate.node(vault)).or_default().push(need);
            }
        }
        Self { grants: estate.grants(), needs }
    }
}

impl<'a> Plan<'_, 'a> {
    pub fn move_out(&mut self, parent: NodeId, inline: &str, import: bool) -> Result<(), Refused> {
        let decl = self.decl(parent);
        let form = STANDALONE
            .iter()
            .find(|form| form.inline == inline)
            .ok_or_else(|| format!("`{inline}` has no resource to become."))?;
        let blocks: Vec<&Block> = decl.body().nested(inline).collect();
        if blocks.is_empty() || self.texts.is_legacy(decl.span.file) && import {
            return Err(format!("Only `{inline}` blocks in Terraform 0.12 syntax or later can be moved."));
        } else if import && !self.core_allows(IMPORTS_FROM) {
            return Err("The `import` blocks need Terraform 1.7, which `required_version` rules out.".into());
        } else if let Some(reader) = self.config.references_to(parent).find(|it| it.member == Some(inline)) {
            return Err(format!(
                "`{}` reads the inline form, which would then be empty on a first apply.",
                self.texts.at(reader.span)
            ));
        } else if inline == "contact" {
            return self.move_contacts(parent, form, &blocks);
        }
        blocks.into_iter().try_for_each(|nested| self.move_block(parent, form, nested, import))
    }

    fn move_block(&mut self, parent: NodeId, form: &Standalone, nested: &Block, import: bool) -> Result<(), Refused> {
        let content = nested.content();
        let repeat = self.repeat(parent, nested)?;
        let name = self.fresh_name(parent, DeclKind::Resource, form.type_name, &self.name_for(parent, form, nested));
        let mut ops = repeat.renames.clone();
        let associations = self.respell(form, content, &repeat, &mut ops)?;
        let comments = self.take_out(nested, content.span);
        let body = self.inside_of(content, &ops)?;
        self.write_resource(parent, form, &name, &repeat, &comments, &body);
        // A block that closes a cycle was never applied, so there is nothing of it to adopt.
        let in_cycle = self
            .graph
            .edges_from(parent)
            .any(|edge| nested.span.contains(edge.span) && self.graph.waits_for(edge.to, parent));
        if form.inline == "access_policy" && !in_cycle {
            let address = format!("{}.{name}", form.type_name);
            self.beneficiaries(parent, nested)
                .into_iter()
                .try_for_each(|user| self.wait(user, parent, Some(&address)))?;
        }
        let id = self.import_id(form, content, &repeat)?.filter(|_| import && !in_cycle);
        id.iter().try_for_each(|id| self.import(parent, &format!("{}.{name}", form.type_name), id, &repeat))?;
        for (type_name, argument, value) in associations {
            let index = repeat
                .meta
                .as_ref()
                .map_or("", |(meta, _)| if *meta == "count" { "[count.index]" } else { "[each.key]" });
            let own = self.fresh_name(parent, DeclKind::Resource, type_name, &name);
            let text = format!(
                "resource \"{type_name}\" \"{own}\" {{\n{}subnet_id = {}.{name}{index}.id\n{argument} = {value}\n}}",
                repeat.lines(),
                form.type_name
            );
            self.push(Op::After { anchor: self.decl(parent).span, text });
            id.iter().try_for_each(|id| self.import(parent, &format!("{type_name}.{own}"), id, &repeat))?;
        }
        Ok(())
    }

    /// The resources that an inline policy may be what lets in. Waiting for the vault was waiting for the policy.
    fn beneficiaries(&self, vault: NodeId, policy: &Block) -> Vec<NodeId> {
        let estate = self.estate();
        let Access { grants, needs } = self.access.get_or_init(|| Access::new(estate));
        let served = |need: &AccessNeed<'a>| {
            let mut own = grants
                .bearing_on(estate, need)
                .into_iter()
                .filter(|grant| estate.node(grant.id) == vault && policy.span.contains(grant.principal_arg.span));
            own.any(|grant| {
                (grant.is_for(&need.principal) || matches!(grant.principal, Principal::Other(_)))
                    && grant.allows(need.class, need.access) != Some(false)
            })
        };
        let users =
            needs.get(&vault).into_iter().flatten().filter(|need| served(need)).map(|need| estate.node(need.user));
        users.filter(|&user| self.graph.waits_for(user, vault)).collect()
    }

    /// All of a vault's contacts belong in one resource.
    fn move_contacts(&mut self, parent: NodeId, form: &Standalone, blocks: &[&Block]) -> Result<(), Refused> {
        let name = self.fresh_name(parent, DeclKind::Resource, form.type_name, self.decl(parent).name);
        let body: Vec<String> = blocks
            .iter()
            .map(|nested| format!("\n{}{}", self.take_out(nested, nested.span), self.texts.at(nested.span)))
            .collect();
        self.write_resource(parent, form, &name, &self.repeat_with(parent), "", &body.join("\n"));
        Ok(())
    }

    fn write_resource(
        &mut self,
        parent: NodeId,
        form: &Standalone,
        name: &str,
        repeat: &Repeat,
        comments: &str,
        body: &str,
    ) {
        let decl = self.decl(parent);
        let provider = self.provider_line(parent);
        let links: String = form
            .links
            .iter()
            .map(|(argument, attribute)| {
                format!("{argument} = {}\n", self.expression(decl.span, &format!("{}.{attribute}", repeat.parent)))
            })
            .collect();
        let waits = form
            .service
            .map(|service| self.endpoints_beside(parent, service))
            .filter(|endpoints| !endpoints.is_empty());
        let waits = waits.map(|endpoints| format!("\ndepends_on = {}\n", writer::list(&endpoints))).unwrap_or_default();
        let body = if body.is_empty() { String::new() } else { format!("{body}\n") };
        let text = format!(
            "{comments}resource \"{}\" \"{name}\" {{\n{provider}{}{links}{body}{waits}}}",
            form.type_name,
            repeat.lines()
        );
        self.push(Op::After { anchor: decl.span, text });
    }

    /// The endpoints of a host's own module that may open a service.
    fn endpoints_beside(&self, host: NodeId, service: &str) -> Vec<String> {
        let estate = self.estate();
        let endpoints = self.eval.instances(host).into_iter().flat_map(|id| estate.endpoints_of(&Thing::Instance(id)));
        let mut nodes: Vec<NodeId> = endpoints
            .filter(|it| !it.inline && it.opens(service) != Some(false))
            .map(|it| estate.node(it.id))
            .collect();
        nodes.arrange();
        nodes.dedup();
        nodes
            .into_iter()
            .filter(|&node| self.config.scope_of(node) == self.config.scope_of(host))
            .map(|node| self.decl(node).address())
            .collect()
    }

    /// After what the block is for, where its text says: a subnet's name, or whom a policy lets in.
    fn name_for(&self, parent: NodeId, form: &Standalone, nested: &Block) -> String {
        let own = self.decl(parent).name;
        let Some((_, key)) = form.id else { return own.to_owned() };
        let source = if nested.is_dynamic() { nested.body.get("for_each") } else { nested.body.get(key) };
        match (source.and_then(|expr| expr.as_str()), &source.map(|expr| expr.names()).unwrap_or_default()[..]) {
            (Some(name), _) if key == "name" => name.to_owned(),
            (None, ["data", type_name, ..]) if type_name.ends_with("_client_config") => format!("{own}_deployer"),
            (None, ["data", _, name, ..] | [_, name, ..]) if *name != own => format!("{own}_{name}"),
            _ => own.to_owned(),
        }
    }

    /// Adds the edits for arguments that the standalone form spells otherwise. Gives the associations that it needs.
    fn respell(
        &self,
        form: &Standalone,
        content: &Block,
        repeat: &Repeat,
        ops: &mut Vec<Op>,
    ) -> Result<Vec<(&'static str, &'static str, String)>, Refused> {
        let mut associations = Vec::new();
        let rewrite = |ops: &mut Vec<Op>, op: Op| {
            ops.retain(|other| !op.footprint().contains(other.footprint()));
            ops.push(op);
        };
        let removal = |at| Op::Remove {
            at,
            keep: self.texts.comments(at).into_iter().map(|it| self.texts.at(it).to_owned()).collect(),
        };
        for attribute in content.body.attributes.iter().filter(|_| form.inline == "subnet") {
            let value = self.copy(attribute.value.span, &repeat.renames)?;
            if attribute.name == "address_prefix" && self.results.choice.version >= crate::config::Version(2, 8, 0) {
                rewrite(ops, Op::Replace { at: attribute.span, text: format!("address_prefixes = [{value}]") });
            } else if let Some(&(_, type_name, argument)) = ASSOCIATIONS.iter().find(|row| row.0 == attribute.name) {
                associations.push((type_name, argument, value));
                rewrite(ops, removal(attribute.span));
            }
        }
        // The standalone form has no `enabled`: metrics are on wherever their block is.
        let metrics = content
            .body
            .blocks
            .iter()
            .filter(|block| form.inline == "queue_properties" && block.generates().ends_with("_metrics"));
        for enabled in metrics.filter_map(|block| block.content().body.attribute("enabled")) {
            if enabled.value.kind != ExprKind::Bool(true) {
                return Err(format!("`{}` has no counterpart in `{}`.", self.texts.at(enabled.span), form.type_name));
            }
            rewrite(ops, removal(enabled.span));
        }
        Ok(associations)
    }

    /// The expression for the ID of what a block made.
    fn import_id(&self, form: &Standalone, content: &Block, repeat: &Repeat) -> Result<Option<String>, Refused> {
        let segments =
            form.id.into_iter().chain((form.inline == "access_policy").then_some(("applicationId", "application_id")));
        let mut id = format!("\"${{{}.id}}", repeat.parent);
        for (word, expr) in segments.filter_map(|(word, argument)| Some((word, content.body.get(argument)?))) {
            let text = self.copy(expr.bare().span, &repeat.renames)?;
            id += &match text
                .strip_prefix('"')
                .and_then(|text| text.strip_suffix('"'))
                .filter(|_| matches!(expr.kind, ExprKind::String(_) | ExprKind::Template(_)))
            {
                Some(inner) => format!("/{word}/{inner}"),
                None if word == "applicationId" => format!("${{{text} == null ? \"\" : \"/{word}/${{{text}}}\"}}"),
                None => format!("/{word}/${{{text}}}"),
            };
        }
        Ok(form.id.map(|_| id + "\""))
    }

    /// Only the root module may import, so a called module hands its IDs up as an output, to each of its callers.
    fn import(&mut self, parent: NodeId, address: &str, id: &str, repeat: &Repeat) -> Result<(), Refused> {
        let over = match &repeat.meta {
            Some(("count", _)) => {
                return Err(format!("{} has a `count`, so its blocks must be imported by hand.", self.say(parent)));
            }
            meta => meta.as_ref().map(|(_, over)| over.as_str()),
        };
        let block = |over: Option<&str>, to: &str, id: &str| match over {
            Some(over) => format!("import {{\nfor_each = {over}\n\nto = {to}[each.key]\nid = {id}\n}}"),
            None => format!("import {{\nto = {to}\nid = {id}\n}}"),
        };
        for twin in self.config.twins(parent).collect::<Vec<_>>() {
            let scope = self.config.scope_of(twin);
            let calls = self.calls_between(ScopeId::ROOT, scope);
            let Some(&outermost) = calls.first() else {
                self.push(Op::After { anchor: self.decl(parent).span, text: block(over, address, id) });
                continue;
            };
            let mut ids = over.map_or_else(
                || id.to_owned(),
                |over| {
                    format!(
                        "{{ for key, value in {over} : key => {} }}",
                        id.replace("each.key", "key").replace("each.value", "value")
                    )
                },
            );
            let name = format!(
                "{}_import_id{}",
                address.trim_start_matches("azurerm_").replace('.', "_"),
                if over.is_some() { "s" } else { "" }
            );
            for &call in calls.iter().rev() {
                ids = self.export(call, &name, &ids)?;
            }
            let to = format!("{}{address}", self.config.scope(scope).prefix);
            let text = if over.is_some() { block(Some(&ids), &to, "each.value") } else { block(None, &to, &ids) };
            self.push(Op::After { anchor: self.decl(outermost).span, text });
        }
        Ok(())
    }
}
