//! Writes private endpoints, their zone groups, their zones and the zones' links.

use super::Refused;
use super::ops::Op;
use super::plan::Plan;
use crate::azure::facts::links::{self, Subresource};
use crate::azure::{Endpoint, Thing};
use crate::config::{DeclKind, NodeId};
use crate::eval::{InstanceId, quote};
use crate::rules::{Referent, index};
use crate::syntax::{Block, Expr, ExprKind};

const ENDPOINT: &str = "azurerm_private_endpoint";
const CONNECTION: &str = "private_service_connection";
const GROUP: &str = "private_dns_zone_group";
const ZONE: &str = "azurerm_private_dns_zone";
const LINK: &str = "azurerm_private_dns_zone_virtual_network_link";

impl<'p, 'a> Plan<'p, 'a> {
    pub fn expand_endpoints(&mut self, host: NodeId) -> Result<(), Refused> {
        let decl = self.decl(host);
        for nested in decl.body().nested("private_endpoint") {
            let (repeat, content) = (self.repeat(host, nested)?, nested.content());
            let name = self.fresh_name(host, DeclKind::Resource, ENDPOINT, decl.name);
            let suffix = if nested.is_dynamic() { "-${each.key}" } else { "" };
            let own_name = format!("\"${{{}.name}}-endpoint{suffix}\"", repeat.parent);
            let inferred = [
                ("name", own_name.clone()),
                ("location", format!("{}.location", repeat.parent)),
                ("resource_group_name", format!("{}.resource_group_name", repeat.parent)),
                ("private_service_connection.name", own_name),
                ("private_service_connection.private_connection_resource_id", format!("{}.id", repeat.parent)),
                (
                    "private_service_connection.subresource_names",
                    format!("[{}]", quote(self.inferred_subresource(host, nested))),
                ),
                ("private_service_connection.is_manual_connection", "false".to_owned()),
            ];
            let connection = content.body.nested(CONNECTION).next().map(Block::content);
            let written = |path: &str| {
                path.split_once('.')
                    .map_or_else(
                        || content.body.get(path),
                        |(_, name)| connection.and_then(|block| block.body.get(name)),
                    )
                    .is_some()
            };
            let missing = inferred.into_iter().filter(|(path, _)| !written(path)).map(|(path, value)| Op::Set {
                block: content.span,
                path: path.into(),
                value,
            });
            let ops: Vec<Op> = missing.chain(repeat.renames.clone()).collect();
            let provider = self.provider_line(host);
            let (comments, body) = (self.take_out(nested, content.span), self.inside_of(content, &ops)?);
            self.push(Op::After {
                anchor: decl.span,
                text: format!(
                    "{comments}resource \"{ENDPOINT}\" \"{name}\" {{\n{provider}{}{body}\n}}",
                    repeat.lines()
                ),
            });
        }
        Ok(())
    }

    /// The one that the block's zone is for, else the host's first.
    fn inferred_subresource(&self, host: NodeId, nested: &Block) -> &'static str {
        let estate = self.estate();
        let endpoints = self.eval.instances(host).into_iter().flat_map(|id| estate.endpoints_of(&Thing::Instance(id)));
        let zones: Vec<String> = endpoints
            .filter(|it| nested.span.contains(it.block.span))
            .flat_map(|it| estate.dns(it))
            .filter_map(|dns| dns.name)
            .collect();
        let mut rows = links::subresources(self.decl(host).type_name).peekable();
        let first = rows.peek().map_or("", |row| row.name);
        rows.find(|row| zones.iter().any(|zone| row.resolves_in(zone))).map_or(first, |row| row.name)
    }

    pub fn add_zone_group(&mut self, endpoint: NodeId, zone: &Referent) -> Result<(), Refused> {
        let scope = self.config.scope_of(endpoint);
        let calls = self.calls_between(self.config.common_scope(scope, self.config.scope_of(zone.node)), scope);
        let Some(&call) = calls.last().filter(|&&call| self.is_shared(call)) else {
            let id = self.express(scope, zone)?;
            self.write_zone_group(endpoint, &id);
            return Ok(());
        };
        // Each caller has its own zone, or none.
        let name = self.unused(scope, DeclKind::Variable, "private_dns_zone_ids".into());
        let description = "\"The private DNS zones to register the endpoint in.\"";
        self.declare(
            scope,
            "variable",
            format!("variable \"{name}\" {{\ndescription = {description}\ntype = list(string)\ndefault = []\n}}"),
        )?;
        let content = format!("content {{\nname = \"default\"\nprivate_dns_zone_ids = var.{name}\n}}");
        let text = format!("dynamic \"{GROUP}\" {{\nfor_each = length(var.{name}) > 0 ? [1] : []\n\n{content}\n}}");
        self.push(Op::Nested { block: self.decl(endpoint).header(), text });
        let item = self.express(self.config.scope_of(call), zone)?;
        self.push(Op::Append { block: self.decl(call).header(), path: name, item });
        Ok(())
    }

    pub fn write_zone_group(&mut self, endpoint: NodeId, zone_id: &str) {
        let block = self.decl(endpoint).header();
        let ids = self.expression(block, zone_id);
        self.push(Op::Nested {
            block,
            text: format!("{GROUP} {{\nname = \"default\"\nprivate_dns_zone_ids = [{ids}]\n}}"),
        });
    }

    /// The link goes in the innermost module that holds both, since outputs can always carry values up.
    pub fn add_zone_link(&mut self, zone: &Referent, network: &Referent) -> Result<(), Refused> {
        let home = self.config.scope_of(zone.node);
        let scope = self.config.common_scope(home, self.config.scope_of(network.node));
        let beside = self.calls_between(scope, home).first().copied().unwrap_or(zone.node);
        let anchor = self.decl(beside).span;
        let name =
            self.fresh_name(beside, DeclKind::Resource, LINK, &format!("{}_{}", self.decl(zone.node).name, zone.index));
        let by_id = self.results.choice.writes_five();
        let arguments: &[_] = if by_id {
            &[("private_dns_zone_id", "id")]
        } else {
            &[("resource_group_name", "resource_group_name"), ("private_dns_zone_name", "name")]
        };
        let provider = Some(self.provider_line(zone.node)).filter(|line| scope == home && !line.is_empty());
        let mut body = format!(
            "{}name = {}\n",
            provider.map(|line| line + "\n").unwrap_or_default(),
            quote(&format!("{}-link", self.network_label(network)))
        );
        let zone_arguments = arguments
            .iter()
            .map(|&(argument, attribute)| (argument, Referent { attribute: attribute.into(), ..zone.clone() }));
        for (argument, referent) in zone_arguments.chain([("virtual_network_id", network.clone())]) {
            let value = self.express(scope, &referent)?;
            body += &format!("{argument} = {}\n", self.expression(anchor, &value));
        }
        self.push(Op::After { anchor, text: format!("resource \"{LINK}\" \"{name}\" {{\n{body}}}") });
        Ok(())
    }

    fn network_label(&self, network: &Referent) -> String {
        let names = self.eval.instances(network.node).into_iter().map(|id| self.estate().name(id).value);
        names
            .into_iter()
            .next()
            .and_then(|name| name.as_str().map(str::to_owned))
            .unwrap_or_else(|| self.decl(network.node).name.to_owned())
    }

    fn endpoint_of(&self, node: NodeId) -> Result<&'p Endpoint<'a>, Refused> {
        let estate = self.estate();
        estate
            .endpoints()
            .find(|endpoint| estate.node(endpoint.id) == node)
            .ok_or_else(|| format!("{} has no instance to copy.", self.say(node)))
    }

    pub fn split_endpoint(&mut self, node: NodeId) -> Result<(), Refused> {
        let endpoint = self.endpoint_of(node)?;
        let names: Vec<String> =
            endpoint.subresources.elements().iter().filter_map(|name| name.value.as_str().map(str::to_owned)).collect();
        let list = endpoint.subresources.expr.filter(|expr| {
            expr.items().len() == names.len() && expr.items().iter().all(|item| item.as_str().is_some())
        });
        let list =
            list.ok_or("The subresources are not a literal list. Give the endpoint a `for_each` over them by hand.")?;
        self.push(Op::Replace { at: list.span, text: format!("[{}]", self.texts.at(list.items()[0].span)) });
        // Each zone goes with the endpoint that it is for.
        let (estate, first) = (self.estate(), links::subresource("azurerm_storage_account", &names[0]));
        let zones = estate.dns(endpoint);
        let kept: Vec<&str> = zones
            .iter()
            .filter(|dns| dns.name.as_ref().zip(first).is_none_or(|(name, row)| row.resolves_in(name)))
            .filter_map(|dns| Some(self.texts.at(dns.arg.expr?.span)))
            .collect();
        if let Some(ids) = endpoint
            .block
            .get("private_dns_zone_group.private_dns_zone_ids")
            .expr
            .filter(|ids| !kept.is_empty() && kept.len() < ids.items().len())
        {
            self.push(Op::Replace { at: ids.span, text: format!("[{}]", kept.join(", ")) });
        }
        names[1..].iter().try_for_each(|name| self.add_endpoint(node, name))
    }

    pub fn add_endpoint(&mut self, like: NodeId, subresource: &str) -> Result<(), Refused> {
        let (decl, endpoint) = (self.decl(like), self.endpoint_of(like)?);
        let block = self.texts.block(decl.span)?;
        let connection = block
            .body
            .nested(CONNECTION)
            .next()
            .filter(|it| !it.is_dynamic())
            .ok_or("The endpoint's connection is generated, and cannot be copied.")?;
        let mut varies = false;
        endpoint
            .subresources
            .expr
            .into_iter()
            .for_each(|expr| expr.walk(&mut |part| varies |= matches!(part.as_name(), Some("each" | "count"))));
        if varies {
            return Err(format!("Add `{subresource}` to the collection that {} is repeated over.", self.say(like)));
        }
        let old = endpoint
            .subresources
            .elements()
            .first()
            .and_then(|name| name.value.as_str().map(str::to_owned))
            .unwrap_or_default();
        let mut ops = vec![Op::Set {
            block: connection.span,
            path: "subresource_names".into(),
            value: format!("[{}]", quote(subresource)),
        }];
        let named =
            [block.body.get("name"), block.body.get("custom_network_interface_name"), connection.body.get("name")];
        ops.extend(named.into_iter().flatten().map(|name| self.renamed(name, &old, subresource)));
        // A fixed address cannot be used twice.
        ops.extend(block.body.nested("ip_configuration").map(|fixed| Op::Remove { at: fixed.span, keep: Vec::new() }));
        if let Some(group) = block.body.nested(GROUP).next() {
            let row = links::subresource("azurerm_storage_account", subresource);
            ops.push(match row.map(|row| self.zone_for(like, endpoint, row, &old)).transpose()?.flatten() {
                Some(id) => Op::Set {
                    block: group.content().span,
                    path: "private_dns_zone_ids".into(),
                    value: format!("[{}]", self.expression(decl.span, &id)),
                },
                None => {
                    self.steps.costs.push(format!(
                        "No zone for `{subresource}` is in view, so the new endpoint still needs its `{GROUP}`."
                    ));
                    Op::Remove { at: group.span, keep: Vec::new() }
                }
            });
        }
        self.copy_resource(like, &old, subresource, ops).map(drop)
    }

    /// The ID of a subresource's zone: one in view, or a copy of the model endpoint's zone with its links.
    fn zone_for(
        &mut self,
        like: NodeId,
        endpoint: &Endpoint<'a>,
        row: &Subresource,
        old: &str,
    ) -> Result<Option<String>, Refused> {
        let (estate, scope) = (self.estate(), self.config.scope_of(like));
        if let Some(&zone) = estate.zones_for(row).first() {
            let index = self.eval.instance(zone).key.and_then(|key| index(&key)).unwrap_or_default();
            return self.express(scope, &Referent { node: estate.node(zone), index, attribute: "id".into() }).map(Some);
        }
        let plain = |id: &InstanceId| {
            estate.is_managed(*id)
                && self.config.scope_of(estate.node(*id)) == scope
                && estate.decl(*id).repetition().is_none()
        };
        let model = estate.dns(endpoint).into_iter().next().filter(|dns| dns.links.iter().all(plain));
        let Some((zone, name, links)) =
            model.and_then(|dns| Some((dns.zone.instance().filter(plain)?, dns.name?, dns.links)))
        else {
            return Ok(None);
        };
        let name = quote(&name.replacen(&format!(".{}.", old.to_ascii_lowercase()), &format!(".{}.", row.name), 1));
        let zone = estate.node(zone);
        let copy = self.copy_resource(
            zone,
            old,
            row.name,
            vec![Op::Set { block: self.decl(zone).span, path: "name".into(), value: name }],
        )?;
        for link in links.iter().map(|&link| estate.node(link)) {
            let decl = self.decl(link);
            let (path, attribute) = if decl.body().get("private_dns_zone_id").is_some() {
                ("private_dns_zone_id", "id")
            } else {
                ("private_dns_zone_name", "name")
            };
            let set = Op::Set {
                block: decl.span,
                path: path.into(),
                value: self.expression(decl.span, &format!("{ZONE}.{copy}.{attribute}")),
            };
            self.copy_resource(link, old, row.name, vec![set])?;
        }
        Ok(Some(format!("{ZONE}.{copy}.id")))
    }

    /// Writes a changed copy of a resource after it, and gives the copy's name.
    fn copy_resource(&mut self, node: NodeId, old: &str, new: &str, mut ops: Vec<Op>) -> Result<String, Refused> {
        let decl = self.decl(node);
        let wanted = if decl.name.contains(old) && !old.is_empty() {
            decl.name.replacen(old, new, 1)
        } else {
            format!("{}_{new}", decl.name)
        };
        let name = self.fresh_name(node, DeclKind::Resource, decl.type_name, &wanted);
        ops.extend(
            self.texts.block(decl.span)?.labels.get(1).map(|label| Op::Replace { at: label.span, text: quote(&name) }),
        );
        let text = self.copy(decl.span, &ops)?;
        self.push(Op::After { anchor: decl.span, text });
        Ok(name)
    }

    /// A name in Azure for the copy: with the new word in place of the old, or after the name.
    fn renamed(&self, name: &Expr, old: &str, new: &str) -> Op {
        let text = self.texts.at(name.span);
        let quoted = text.starts_with('"')
            && matches!(name.kind, ExprKind::String(_) | ExprKind::Template(_) | ExprKind::Wrapped(_));
        let text = match text.rsplit_once(old).filter(|(_, tail)| quoted && !old.is_empty() && !tail.contains('}')) {
            Some((head, tail)) => format!("{head}{new}{tail}"),
            None if quoted => format!("{}-{new}\"", &text[..text.len() - 1]),
            None => format!("\"${{{text}}}-{new}\""),
        };
        Op::Replace { at: name.span, text }
    }
}
