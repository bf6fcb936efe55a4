//! Definitions, references, hovers and completions, at the `‸`.

use unknot::engine::Session;
use unknot::report::Place;

use crate::fixture::{at_caret, project};

const ESTATE: &str = r#"
--- main.tf
provider "azurerm" { alias = "hub" }
variable "env" { default = "dev" }
locals { prefix = "app-${var.env}" }
resource "azurerm_resource_group" "main" {
  provider = azurerm.hub
  name     = "${local.prefix}-rg"
}
module "kv" {
  source = "./vault"
  name   = "${local.prefix}-kv"
}
module "more" {
  source   = "./vault"
  for_each = toset(["a", "b"])
  name     = each.key
}
output "ids" { value = [module.kv.id, module.more["a"].id, module.more[local.prefix].id] }
output "group" {
  value      = missing_thing.x.id
  depends_on = ["azurerm_resource_group.main"]
}
import {
  to = module.kv.azurerm_key_vault.this
  id = "x"
}
--- terraform.tfvars
env = "prod"
--- vault/a.tf
variable "name" {}
output "id" { value = azurerm_key_vault.this.id }
--- vault/main.tf
resource "azurerm_key_vault" "this" { name = upper(var.name) }
--- zz/unused/main.tf
locals { alone = 1 }
output "alone" { value = local.alone + 1 }
"#;

/// The estate, with the caret where it stands in a piece of its text.
#[track_caller]
fn estate(piece: &str) -> (Session, u32, u32) {
    let plain = piece.replace('‸', "");
    assert!(ESTATE.contains(&plain), "{piece}");
    at_caret(project(&ESTATE.replacen(&plain, piece, 1)))
}

fn shown(session: &Session, place: Place) -> String {
    let file = &session.workspace().files[place.file as usize];
    format!("{}:{} {}", file.path, place.line, &file.text[place.start as usize..place.end as usize])
}

#[test]
fn definitions() {
    for (piece, expected) in [
        ("${var.e‸nv}", r#"main.tf:2 variable "env""#),
        ("${‸local.prefix}-rg", "main.tf:3 prefix"),
        ("[module.k‸v.id", r#"main.tf:8 module "kv""#),
        ("[module.kv.i‸d", r#"vault/a.tf:2 output "id""#),
        (r#"more["a"].id‸"#, r#"vault/a.tf:2 output "id""#),
        ("[local.prefix].i‸d", r#"vault/a.tf:2 output "id""#),
        ("[local.pre‸fix].id", "main.tf:3 prefix"),
        ("na‸me     = each", r#"vault/a.tf:1 variable "name""#),
        (r#""./va‸ult""#, "vault/main.tf:1 "),
        (r#"["azurerm_resource_group.m‸ain"]"#, r#"main.tf:4 resource "azurerm_resource_group" "main""#),
        ("kv.azurerm_key_vault.th‸is", r#"vault/main.tf:1 resource "azurerm_key_vault" "this""#),
        ("this.i‸d }", r#"vault/main.tf:1 resource "azurerm_key_vault" "this""#),
        ("= azurerm.h‸ub", r#"main.tf:1 provider "azurerm""#),
        (r#"e‸nv = "prod""#, r#"main.tf:2 variable "env""#),
        ("local.al‸one", "zz/unused/main.tf:1 alone"),
        ("missing_th‸ing", "none"),
        ("to‸set", "none"),
    ] {
        let (session, file, offset) = estate(piece);
        assert_eq!(
            session.definition(file, offset).map_or("none".into(), |it| shown(&session, it)),
            expected,
            "{piece}"
        );
    }
}

#[test]
fn references() {
    for (piece, expected) in [
        (r#"variable "na‸me""#, "vault/a.tf:1 name, main.tf:10 name, main.tf:15 name, vault/main.tf:1 var.name"),
        (r#"out‸put "id""#, "vault/a.tf:2 id, main.tf:17 id, main.tf:17 id, main.tf:17 id"),
        ("${var.e‸nv}", "main.tf:2 env, main.tf:3 var.env, terraform.tfvars:1 env"),
        (r#"module "k‸v""#, "main.tf:8 kv, main.tf:17 module.kv, main.tf:23 module.kv"),
        (r#"group" "m‸ain""#, "main.tf:4 main, main.tf:20 azurerm_resource_group.main"),
        ("to‸set", ""),
    ] {
        let (session, file, offset) = estate(piece);
        let found: Vec<_> = session.references(file, offset).into_iter().map(|it| shown(&session, it)).collect();
        assert_eq!(found.join(", "), expected, "{piece}");
    }
}

#[track_caller]
fn hovered((session, file, offset): (Session, u32, u32)) -> String {
    session.hover(file, offset).map_or("none".into(), |hover| [hover.values, hover.assumptions].concat().join(" | "))
}

#[test]
fn hovers_give_each_instance_and_the_assumptions() {
    let assumed = r#"`var.env` has its value from terraform.tfvars, `"prod"`"#;
    for (piece, expected) in [
        ("${local.prefix}-r‸g", format!(r#""app-prod-rg" | {assumed}"#)),
        ("${local.pre‸fix}-rg", format!(r#""app-prod" | {assumed}"#)),
        ("{ pre‸fix =", format!(r#""app-prod" | {assumed}"#)),
        ("up‸per(", format!(r#""APP-PROD-KV" | "A" | "B" | {assumed}"#)),
        ("each.k‸ey", r#""a" | "b""#.into()),
        ("[module.kv.i‸d", "module.kv.azurerm_key_vault.this.id".into()),
        ("local.alone ‸+", "2".into()),
        (r#""./va‸ult""#, "none".into()),
        ("= azurerm.h‸ub", "none".into()),
    ] {
        assert_eq!(hovered(estate(piece)), expected, "{piece}");
    }
}

#[test]
fn hovers_follow_for_and_dynamic() {
    for (text, expected) in [
        ("locals { a = [for n in [1, 2, 3] : n ‸* 2 if n != 2] }", "2 | 6"),
        ("locals { a = \"%{for n in [1, 2]}${‸n}%{endfor}\" }", "1 | 2"),
        ("resource \"a_b\" \"c\" {\n dynamic \"r\" {\n for_each = { x = 1 }\n content { k = r.‸key }\n }\n}", "\"x\""),
        ("resource \"a_b\" \"c\" {\n count = 0\n name = lo‸wer(\"A\")\n}", "\"a\""),
        ("resource \"a_b\" \"‸c\" { count = 2 }", "[a_b.c[0], a_b.c[1]]"),
        ("variable \"p\" {}\nlocals { a = \"${var.p}-‸kv\" }", "\"${var.p}-kv\""),
    ] {
        assert_eq!(hovered(at_caret(project(text))), expected, "{text}");
    }
}

#[test]
fn no_hover_shows_a_sensitive_value() {
    let text = r#"
--- main.tf
variable "word" {
  sensitive = true
  default   = lower("hunter2")
}
variable "plain" { default = "hunter2" }
locals {
  url    = "db://${upper(var.word)}"
  parts  = [for c in split("", var.word) : c]
  marked = "x${sensitive("hunter2")}"
}
module "m" {
  source = "./m"
  passed = local.url
  inner  = "hunter2"
}
output "o" { value = [module.m.shown, module.m.hidden, local.marked] }
--- m/main.tf
variable "passed" {}
variable "inner" { ephemeral = true }
output "shown" { value = [var.passed, var.inner] }
output "hidden" {
  sensitive = true
  value     = lower("hunter2")
}
"#;
    let session = crate::fixture::analyse(project(text));
    let mut showing = Vec::new();
    for (file, source) in session.workspace().files.iter().enumerate() {
        let hovers = (0..source.text.len()).filter_map(|offset| session.hover(file as u32, offset as u32));
        let leaks = hovers.filter(|hover| format!("{hover:?}").to_lowercase().contains("hunter2"));
        showing.extend(leaks.map(|hover| shown(&session, hover.place)));
    }
    showing.dedup();
    assert_eq!(showing, [r#"main.tf:5 variable "plain""#]);
}

#[test]
fn completions_in_a_half_typed_block() {
    for (typed, expected) in [
        ("x = var.‸", "var.env"),
        ("x = var.‸\n}", "var.env"),
        ("x = [lower(loc‸", "local.prefix"),
        ("x = \"${local.p‸", "local.prefix"),
        ("x = \"a${local.p‸}b\"\n}", "local.prefix"),
        ("x = <<E\n ${local.‸\nE\n}", "local.prefix"),
        ("x = module.‸", "module.kv module.kv.id module.more"),
        ("x = module.kv.‸", "module.kv.id"),
        ("x = module.more[each.key].‸", "module.more[each.key].id"),
        ("x = a_b.c[var.‸", "var.env"),
        ("x = azrg‸", "azurerm_resource_group.main"),
        ("x = azurerm_resource_group.main.‸", "azurerm_resource_group.main.id azurerm_resource_group.main.name"),
        ("depends_on = [\n azurerm_‸\n]\n}", "azurerm_resource_group.main"),
        ("for_each = var.env\n x = each.‸\n}", "each.key each.value"),
        ("x = a_b.‸", ""),
        ("x = \"var.‸\"\n}", ""),
        ("x = \"var.‸", ""),
        ("x = <<E\n var.‸\nE\n}", ""),
        ("# var.‸", ""),
        ("va‸", ""),
        ("}\nvar.‸", ""),
    ] {
        let block = format!("resource \"a_b\" \"typed\" {{\n  {typed}\nmodule \"kv\"");
        let (session, file, offset) = at_caret(project(&ESTATE.replacen("module \"kv\"", &block, 1)));
        let found = session.completions(file, offset);
        let labels: Vec<_> = found.options.iter().map(|option| option.label.as_str()).collect();
        assert_eq!(labels.join(" "), expected, "{typed}");
        let replaced = &session.workspace().files[0].text[found.from as usize..offset as usize];
        assert!(labels.iter().all(|label| label[..1] == replaced[..1]), "{typed}: {replaced}");
    }
}

#[test]
fn a_call_completes_its_inputs() {
    let text = ESTATE.replacen("  name   = \"${local.prefix}-kv\"", "  n‸", 1);
    let (session, file, offset) = at_caret(project(&text));
    let options = session.completions(file, offset).options;
    assert_eq!(options.iter().map(|it| (&*it.label, &*it.detail)).collect::<Vec<_>>(), [("name", "required input")]);
}

#[test]
fn a_position_outside_the_text_has_no_answer() {
    let (session, ..) = at_caret(project("locals { é = 1‸ }"));
    for (file, offset) in [(0, 10), (0, 999), (7, 0)] {
        assert!(session.definition(file, offset).is_none() && session.hover(file, offset).is_none());
        assert!(session.references(file, offset).is_empty() && session.completions(file, offset).options.is_empty());
        assert!(session.rename(file, offset, "b").is_err());
    }
}
