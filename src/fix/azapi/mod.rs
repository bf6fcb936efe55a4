//! A vault or a storage account, rewritten as an `azapi_resource`.
//!
//! Every argument and every reference is mapped, or the rewrite is declined with its name. The state is
//! carried over, and nothing that forces replacement (`name`, `location`, `parent_id`) may change or
//! become unknown in a plan.

mod body;
mod mapping;
mod references;
mod surroundings;

use body::{Translator, Tree};
use mapping::{SERVICES, TARGETS, Target};

use super::ops::Op;
use super::plan::Plan;
use super::{Refused, writer};
use crate::azure::Thing;
use crate::config::{DeclKind, NodeId};
use crate::syntax::{Block, Expr};

const AZAPI: &str = "azapi_resource";

/// What is not part of the body.
const OUTSIDE_BODY: [&str; 11] = [
    "count",
    "for_each",
    "provider",
    "name",
    "location",
    "resource_group_name",
    "tags",
    "identity",
    "timeouts",
    "lifecycle",
    "depends_on",
];

impl<'a> Plan<'_, 'a> {
    pub fn rewrite_in_azapi(&mut self, host: NodeId) -> Result<(), Refused> {
        let (decl, scope) = (self.decl(host), self.config.scope_of(host));
        let block = self.texts.block(decl.span)?;
        let target = TARGETS
            .iter()
            .find(|target| target.azurerm == decl.type_name)
            .ok_or("Only a vault or a storage account can be rewritten.")?;
        self.check_rewritable(host, block, target)?;
        let name = self.fresh_name(host, DeclKind::Resource, AZAPI, &self.azapi_name(host));
        let address = format!("{AZAPI}.{name}");
        let exports = self.redirect(host, target, &address)?;
        let parent = self.parent_id(host, block)?;
        let text = self.resource(host, block, target, &name, &parent, &exports)?;
        self.push(Op::Replace { at: block.span, text });
        self.write_services(host, block, &name)?;
        self.carry_state(host, block, &address, &parent, target)?;
        self.require(scope, "Azure/azapi", "~> 2.1")?;
        self.configure_provider(host);
        let config = self.config;
        self.steps.renames.extend(
            config
                .twins(host)
                .map(|twin| (config.address(twin), format!("{}{address}", config.scope(config.scope_of(twin)).prefix))),
        );
        Ok(())
    }

    /// A vault and an account that share a name could not both keep it.
    fn azapi_name(&self, host: NodeId) -> String {
        let decl = self.decl(host);
        let shared = TARGETS.iter().all(|target| {
            self.config.find(self.config.scope_of(host), (DeclKind::Resource, target.azurerm, decl.name)).is_some()
        });
        if shared {
            format!("{}_{}", decl.name, decl.type_name.trim_start_matches("azurerm_"))
        } else {
            decl.name.to_owned()
        }
    }

    fn check_rewritable(&self, host: NodeId, block: &Block, target: &Target) -> Result<(), Refused> {
        let estate = self.estate();
        let instances: Vec<_> = self.config.twins(host).flat_map(|twin| self.eval.instances(twin)).collect();
        let elided = self.texts.chunk(block.span).is_some_and(|chunk| !chunk.elisions.is_empty());
        let overridden = block
            .body
            .attributes
            .iter()
            .map(|it| it.span)
            .chain(block.body.blocks.iter().map(|it| it.span))
            .any(|span| !block.span.contains(span));
        let has_key = estate.managed("storage_account_customer_managed_key").any(|key| {
            instances
                .iter()
                .any(|&id| estate.thing(&estate.get(key, "storage_account_id").value) == Thing::Instance(id))
        });
        // azurerm leaves what is there alone when such a block has no elements. azapi would clear it.
        let empty = |name: &&str| {
            block.body.nested(name).next().is_some()
                && instances.iter().any(|&id| !estate.object(id).blocks(name).iter().any(|nested| nested.certain))
        };
        if self.texts.is_legacy(block.span.file) {
            Err("azapi needs Terraform 1.x syntax, and this file is written for 0.11.".into())
        } else if elided || overridden {
            Err("Part of the block is left out or overridden, so not every argument can be mapped.".into())
        } else if has_key {
            Err("Its `azurerm_storage_account_customer_managed_key` has no azapi mapping: an update would send the account without its key.".into())
        } else if let Some(name) = target.shared.iter().map(|(name, ..)| *name).find(empty) {
            Err(format!(
                "Its `dynamic \"{name}\"` may have no elements. azurerm then keeps what Azure has, and azapi would clear it."
            ))
        } else {
            Ok(())
        }
    }

    fn translator(&self, host: NodeId) -> Translator<'_, '_, 'a> {
        let env = self.eval.instances(host).first().map(|&id| self.eval.env(id));
        Translator { plan: self, version: self.results.choice.version, env, renames: Vec::new() }
    }

    fn resource(
        &self,
        host: NodeId,
        block: &Block,
        target: &Target,
        name: &str,
        parent: &str,
        exports: &[&str],
    ) -> Result<String, Refused> {
        let (mut translator, mut tree) = (self.translator(host), Tree::default());
        translator.translate(block, target.fields, &OUTSIDE_BODY, &mut tree)?;
        if target.azurerm == "azurerm_storage_account" {
            let part =
                |name| translator.interpolated(block.body.get(name).ok_or_else(|| format!("It has no `{name}`."))?);
            tree.set("sku.name", format!("\"{}_{}\"", part("account_tier")?, part("account_replication_type")?));
        }
        let mut ignored = Vec::new();
        for &(_, path, initial) in target
            .shared
            .iter()
            .filter(|(name, ..)| block.body.nested(name).next().is_none() && block.body.get(name).is_none())
        {
            tree.set(path, initial.to_owned());
            ignored.push(format!("body.{path}"));
        }
        let line = |name: &str| {
            block
                .body
                .attribute(name)
                .map(|it| format!("{}{}\n", translator.comments(it.span, it.value.span), self.texts.at(it.span)))
                .unwrap_or_default()
        };
        let nested =
            |name: &str| block.body.nested(name).map(|it| format!("{}\n", self.texts.at(it.span))).collect::<String>();
        let exports = (!exports.is_empty()).then(|| {
            format!(
                "response_export_values = {}\n",
                writer::list(&exports.iter().map(|path| format!("\"{path}\"")).collect::<Vec<_>>())
            )
        });
        let sections = [
            line("count") + &line("for_each"),
            format!(
                "type = \"{}\"\n{}{}parent_id = {parent}\n{}",
                target.arm_type,
                line("name"),
                line("location"),
                line("tags")
            ),
            nested("identity"),
            format!("body = {}\n", tree.text()),
            exports.unwrap_or_default(),
            nested("timeouts"),
            self.lifecycle(block, target, ignored)?,
            line("depends_on"),
        ];
        let sections: Vec<String> = sections.into_iter().filter(|section| !section.is_empty()).collect();
        Ok(format!("resource \"{AZAPI}\" \"{name}\" {{\n{}}}", sections.join("\n")))
    }

    /// The `lifecycle` block, with what it ignores respelled and `ignored` added.
    fn lifecycle(&self, block: &Block, target: &Target, mut ignored: Vec<String>) -> Result<String, Refused> {
        let why = "# An update sends the whole body, and must not undo what is managed elsewhere.\n";
        let Some(lifecycle) = block.body.nested("lifecycle").next() else {
            return Ok(if ignored.is_empty() {
                String::new()
            } else {
                format!("lifecycle {{\n{why}ignore_changes = {}\n}}\n", writer::list(&ignored))
            });
        };
        if lifecycle.body.nested("postcondition").next().is_some() {
            return Err("Its `postcondition` reads azurerm's attributes, and has no azapi mapping.".into());
        }
        let written = lifecycle.body.get("ignore_changes");
        let mut items = Vec::new();
        for item in written.map(Expr::items).unwrap_or_default() {
            let names = item.names();
            let field = target.fields.iter().find(|field| names == [field.argument] && !field.path.is_empty());
            match (field, names.first().copied().unwrap_or_default()) {
                (Some(field), _) => items.push(format!("body.{}", field.path)),
                (_, "tags" | "location" | "name" | "identity") => items.push(self.texts.at(item.span).to_owned()),
                // azapi never reads these, so there is nothing left to ignore.
                (_, "contact" | "static_website" | "queue_properties") => {}
                _ => return Err(format!("`{}` in `ignore_changes` has no azapi mapping.", self.texts.at(item.span))),
            }
        }
        ignored.retain(|path| !items.contains(path));
        items.extend(ignored);
        let changed = written.map_or(!items.is_empty(), |list| list.as_name().is_none());
        let set = changed.then(|| Op::Set {
            block: lifecycle.span,
            path: "ignore_changes".into(),
            value: writer::list(&items),
        });
        Ok(self.copy(lifecycle.span, set.as_slice())? + "\n")
    }

    /// `blob_properties` and `share_properties` are children of the account in ARM, which exist from its start.
    fn write_services(&mut self, host: NodeId, block: &Block, name: &str) -> Result<(), Refused> {
        for (argument, arm_type, fields) in SERVICES {
            for nested in block.body.nested(argument) {
                let repeat = self.repeat(host, nested)?;
                let mut tree = Tree::default();
                Translator { renames: repeat.renames.clone(), ..self.translator(host) }.translate(
                    nested.content(),
                    fields,
                    &[],
                    &mut tree,
                )?;
                let own =
                    self.fresh_name(host, DeclKind::Resource, "azapi_update_resource", &format!("{name}_{argument}"));
                let head = format!(
                    "{}type = \"{arm_type}\"\nname = \"default\"\nparent_id = {}.id\n",
                    repeat.lines(),
                    repeat.parent
                );
                let head = head.replace(&self.decl(host).address(), &format!("{AZAPI}.{name}"));
                self.push(Op::After {
                    anchor: block.span,
                    text: format!(
                        "resource \"azapi_update_resource\" \"{own}\" {{\n{head}\nbody = {}\n}}",
                        tree.text()
                    ),
                });
            }
        }
        Ok(())
    }
}
