//! In these texts every secret holds `HIDE`, and all that must stay is written without it.

use unknot::engine::Session;
use unknot::export::link::{self, Shared};
use unknot::export::redact::{Replacement, redact};
use unknot::source::Workspace;

use crate::project;

const CODE: &str = r#"
provider "azurerm" {
  client_id     = "11111111-2222-3333-4444-555555555555"
  client_secret = "HIDE01"
  features {}
}
terraform {
  backend "azurerm" {
    key        = "prod.terraform.tfstate"
    access_key = "HIDE02"
    sas_token  = "sv=2022&sig=HIDE03"
  }
}
variable "innocent" {
  default   = "HIDE04"
  sensitive = true
}
variable "db_password" {
  description = "The password: keep it long"
  default     = "HIDE05"
}
variable "handed_on" { default = "HIDE06" }
variable "prefix" { default = "acme" }
variable "entries" {
  default = { first = { label = "shown", content = "HIDE07" } }
}
locals {
  by_way_of = var.handed_on
  settings  = { host = "db.example.com", login = "HIDE08" }
  assembled = "Server=${var.prefix};Password=${local.unnamed}"
  unnamed   = "HIDE09"
  wrapped   = sensitive("HIDE10")
  secrets   = [{ name = "shown", value = "HIDE11" }]
  pin       = 12349999
  token     = format("%s:%s", a.b.c, a.b.d)
  query     = "?token=HIDE35&shown=1" /* pwd=HIDE36*/
  dollar    = "--password '$HIDE37'"
}
resource "azurerm_key_vault" "main" {
  name = "kv-${var.prefix}"
}
resource "azurerm_key_vault_access_policy" "main" {
  key_vault_id       = "/subscriptions/0/resourceGroups/rg/providers/Microsoft.KeyVault/vaults/kv-acme"
  secret_permissions = ["Get", "Set"]
}
resource "azurerm_key_vault_secret" "db" {
  name         = "db-password"
  key_vault_id = azurerm_key_vault.main.id
  value        = var.prefix == "prod" ? "HIDE12 \"quoted\"" : base64encode("HIDE13")
  # value      = "HIDE14"
}
resource "azurerm_key_vault_secret" "many" {
  for_each = var.entries
  name     = each.value.label
  value    = each.value.content
}
resource "azurerm_key_vault_secret" "listed" {
  for_each = { shown = "HIDE15" }
  value    = each.value
}
resource "azurerm_key_vault_secret" "lines" {
  value = <<-EOT
    HIDE16
    ${var.prefix} HIDE17
  EOT
}
resource "azurerm_linux_virtual_machine" "vm" {
  admin_password = local.by_way_of // It used to be HIDE06.
  other_password = local.settings["login"]
  next_password  = random_password.each["shown"].result
  custom_data    = <<EOT
export ARM_CLIENT_SECRET=HIDE18
az login --service-principal --password 'HIDE19' --tenant shown
curl -H "Authorization: Bearer HIDE20" https://deploy:HIDE21@example.com/shown
{"clientSecret": "HIDE22"}
-----BEGIN RSA PRIVATE KEY-----
HIDE23aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
HIDE24==
-----END RSA PRIVATE KEY-----
EOT
  app_settings = {
    "Storage"     = "DefaultEndpointsProtocol=https;AccountName=shown;AccountKey=HIDE25==;EndpointSuffix=core.windows.net"
    "Db:Password" = "HIDE26"
    STRIPE_KEY    = "HIDE27aBcDeFgHiJkLmN"
  }
  env {
    value = "HIDE28"
    name  = "API_TOKEN"
  }
  connection_string {
    name  = "shown"
    value = "HIDE29"
  }
}
module "child" {
  source = "./child"
  input  = "HIDE30"
}
output "shown" {
  value     = "HIDE31"
  sensitive = true
}
/* The admin password is HIDE32!
resource "azurerm_key_vault_secret" "old" {
  value = "HIDE33"
} */
# resource "azurerm_key_vault_secret" "older" {
#   value = <<EOT
#   HIDE34
#   EOT
# }
"#;

const CHILD: &str =
    "variable \"input\" {}\nresource \"azurerm_mssql_server\" \"s\" {\n  administrator_login_password = var.input\n}\n";
const TFVARS: &str =
    "innocent = \"HIDE40\"\r\nprefix = \"acme\"\r\nhanded_on=\"HIDE41\"\r\n# db_password = \"HIDE42\"\r\n";
const JSON: &str = r#"{"variable": {"plain": {"default": "HIDE50", "sensitive": true}},
  "resource": {"azurerm_key_vault_secret": {"json": [{"name": "shown", "value":
    "HIDE51"}]}}}"#;

const LOG: &str = "It fails (see below; I can't tell why \"). My password is HIDE60.
2024-03-01T10:00:00Z + terraform apply -var 'innocent=HIDE61' -var=db_password=HIDE62 -var prefix=acme
TF_VAR_handed_on=HIDE63
  \u{1b}[32m+\u{1b}[0m resource \"azurerm_key_vault_secret\" \"db\" {
      \u{1b}[33m~\u{1b}[0m \u{1b}[1mvalue\u{1b}[0m = \"HIDE64\" -> \"HIDE65\"
    }
azurerm_key_vault_secret.db_password: Creating...
│ Error: retrieving Secret: keyvault.BaseClient#GetSecret: Failure responding to request: StatusCode=403
│   on main.tf line 3, in resource \"azurerm_key_vault_secret\" \"db\":
│    3:   value = \"HIDE66\"
│     │ var.innocent is \"HIDE67\"
[DEBUG] body: {\\\"adminPassword\\\":\\\"HIDE68\\\"} sent with HIDE01 to https://x.blob.core.windows.net/c?sv=1&sig=HIDE69%3D&se=shown
client_secret: HIDE70
<Password>HIDE71</Password>
";

fn planted() -> Workspace {
    // Put together here, so that no scanner takes this file for a leak.
    let shapes = format!("# {}== abc8Q{}HIDE{} gh{}_HIDE{2}\n", "HIDE".repeat(21) + "aa", '~', "x".repeat(30), 'p');
    let mut workspace = project(&[
        ("main.tf", &(CODE.to_owned() + &shapes)),
        ("child/main.tf", CHILD),
        ("terraform.tfvars", TFVARS),
        ("more.tf.json", JSON),
        ("more.tfvars.json", r#"{"plain": "HIDE52", "prefix": "acme"}"#),
        ("apply.log", LOG),
    ]);
    let chosen = [("innocent", "HIDE80 \"x"), ("entries", r#"{ a = { content = "HIDE81" } }"#), ("prefix", "acme")];
    workspace.settings.variables = chosen.map(|(name, value)| (name.into(), value.into())).into();
    workspace
}

fn all_text(workspace: &Workspace) -> String {
    let texts = workspace.files.iter().map(|file| &file.text).chain(workspace.settings.variables.values());
    texts.map(|text| format!("{text}\n")).collect()
}

#[test]
fn no_planted_secret_survives_sharing() {
    let (workspace, replacements) = redact(&planted());
    let fragment = link::encode(&Shared { workspace, ..Shared::default() }).unwrap();
    let shared = all_text(&link::decode(&fragment).unwrap().workspace) + &format!("{replacements:?}");
    let leaks: Vec<&str> = shared.lines().filter(|line| line.contains("HIDE") || line.contains("12349999")).collect();
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn lines_without_a_secret_stay_as_they_were() {
    let (before, after) = (all_text(&planted()), all_text(&redact(&planted()).0));
    let innocent = before.lines().filter(|line| !line.contains("HIDE") && !line.contains("12349999"));
    let lost: Vec<&str> = innocent.filter(|line| !after.lines().any(|kept| kept == *line)).collect();
    assert!(lost.is_empty(), "{lost:#?}");
    for word in ["shown", "acme", "\"prod\"", "db.example.com"] {
        assert_eq!(after.matches(word).count(), before.matches(word).count(), "{word} in {after}");
    }
}

#[test]
fn the_result_parses_and_has_the_same_findings() {
    let redacted = redact(&planted()).0;
    for file in &redacted.files {
        if file.path.ends_with(".json") {
            serde_json::from_str::<serde_json::Value>(&file.text).unwrap();
        } else if !file.path.ends_with(".log") {
            hcl_edit::parser::parse_body(&file.text).unwrap();
        }
    }
    let verdict = |workspace| {
        let findings = Session::new(workspace).unwrap().report().findings.clone();
        findings.into_iter().map(|finding| (finding.rule, finding.severity, finding.addresses)).collect::<Vec<_>>()
    };
    assert_eq!(verdict(redacted), verdict(planted()));
}

#[test]
fn equal_secrets_stay_equal_and_each_is_listed() {
    let text = "password = \"one\"\n\ntoken = \"two\"\nsecret = \"one\"\n";
    let (workspace, replacements) = redact(&Workspace::paste("a.tfvars", text));
    assert_eq!(workspace.files[0].text, text.replace("one", "REDACTED-1").replace("two", "REDACTED-2"));
    let second = Replacement { place: "a.tfvars:3".into(), name: "token".into(), placeholder: "REDACTED-2".into() };
    assert_eq!((replacements.len(), &replacements[1]), (3, &second));
}

#[test]
fn sharing_again_changes_nothing() {
    let once = redact(&planted()).0;
    assert_eq!(redact(&once), (once, Vec::new()));
}

#[test]
fn a_secret_that_is_also_a_name_breaks_no_code() {
    let text = "resource \"a\" \"example\" {\n  password = \"example\"\n  b = a.example.id\n  c = [for secret in d: secret]\n}\n";
    let redacted = redact(&Workspace::paste("main.tf", text)).0;
    assert_eq!(redacted.files[0].text, text.replace("= \"example\"", "= \"REDACTED-1\""));
}

#[test]
fn text_cut_anywhere_is_redacted_without_a_panic() {
    let text = format!("é{CODE}{LOG}");
    for (cut, _) in text.char_indices().step_by(23) {
        for part in [&text[..cut], &text[cut..]] {
            let redacted = redact(&Workspace::paste("paste", part)).0;
            assert_eq!(
                redacted.files[0].text.contains("\"HIDE26\""),
                part.contains("\"HIDE26\"") && !part.contains("Password\" = \"HIDE26")
            );
        }
    }
}
