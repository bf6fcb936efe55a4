//! The rewrite to `azapi_resource`.

use serde_json::Value as Json;
use unknot::config::DeclKind;
use unknot::eval::{Evaluator, Value};
use unknot::rules::Analysis;

use crate::support::*;

/// Between them they use every argument that has a mapping.
const FULL: [(&str, &str); 2] = [
    (include_str!("azapi/vault.tf"), include_str!("azapi/vault.rewritten.tf")),
    (include_str!("azapi/account.tf"), include_str!("azapi/account.rewritten.tf")),
];

fn vault(inside: &str, after: &str) -> String {
    let vault = format!(
        "resource \"azurerm_key_vault\" \"v\" {{\n  name                = \"kv-wren\"\n  resource_group_name = azurerm_resource_group.g.name\n{inside}}}\n"
    );
    format!("{}{vault}{}{after}", pinned("~> 4.0"), endpoint("azurerm_key_vault.v", "vault"))
}

fn rewritten(text: &str) -> String {
    preview(&session(text), "azapi").unwrap().changes.into_iter().map(|change| change.text).collect()
}

#[test]
fn every_argument_and_reference_is_carried_over() {
    for (before, after) in FULL {
        let start = session(before);
        assert_gives(&start, &preview(&start, "azapi").unwrap(), after);
    }
}

#[test]
fn policies_and_a_firewall_that_are_set_elsewhere_survive_an_update() {
    let after = rewritten(&vault("", ""));
    assert!(
        after.contains("ignore_changes = [body.properties.networkAcls, body.properties.accessPolicies]"),
        "{after}"
    );
}

#[test]
fn what_has_no_mapping_is_named_and_never_dropped() {
    check_declined(
        "azapi",
        &vault("  contact {\n    email = \"ops@wren.example\"\n  }\n", ""),
        "`contact` has no azapi mapping",
    );
    check_declined("azapi", &vault("  network_acls {\n    novel = 1\n  }\n", ""), "`novel` has no azapi mapping");
    check_declined("azapi", &vault("  ...\n", ""), "left out");
    check_declined(
        "azapi",
        &vault("", "output \"all\" {\n  value = azurerm_key_vault.v\n}\n"),
        "`output.all` reads the whole resource",
    );
    check_declined(
        "azapi",
        &vault("", "output \"p\" {\n  value = azurerm_key_vault.v.access_policy\n}\n"),
        "reads `access_policy`",
    );
    check_declined(
        "azapi",
        &vault("  dynamic \"network_acls\" {\n    for_each = []\n    content {}\n  }\n", ""),
        "azapi would clear it",
    );
}

#[test]
fn the_state_is_carried_over_in_the_way_that_the_terraform_version_allows() {
    let with = |version: &str| format!("terraform {{\n  required_version = \"{version}\"\n}}\n{}", vault("", ""));
    assert!(rewritten(&with(">= 1.3")).contains("moved {\n  from = azurerm_key_vault.v\n  to   = azapi_resource.v\n}"));
    let forgotten = rewritten(&with("~> 1.7.0"));
    assert!(
        forgotten.contains("removed {\n  from = azurerm_key_vault.v\n\n  lifecycle {\n    destroy = false\n  }\n}"),
        "{forgotten}"
    );
    assert!(
        forgotten.contains(
            "id = \"${azurerm_resource_group.g.id}/providers/Microsoft.KeyVault/vaults/kv-wren?api-version=2023-07-01\""
        ),
        "{forgotten}"
    );
    check_declined("azapi", &with("< 1.6"), "needs Terraform 1.8");
}

#[test]
fn a_parent_id_that_a_plan_may_not_know_is_refused() {
    let module = vault("", "variable \"group\" {}\n").replace("azurerm_resource_group.g.name", "var.group");
    let project = |waits: &str| {
        format!(
            "=== main.tf\nresource \"terraform_data\" \"t\" {{}}\nmodule \"m\" {{\n  source = \"./m\"\n  group = \"rg\"\n{waits}}}\n=== m/main.tf\n{module}"
        )
    };
    check_declined("azapi", &project("  depends_on = [terraform_data.t]\n"), "replace the resource");
    assert!(rewritten(&project("")).contains(
        "\"/subscriptions/${data.azurerm_client_config.current.subscription_id}/resourceGroups/${var.group}\""
    ));
}

/// The faults of a value against one of the types in a `types.json` of Azure's.
fn misfits(types: &Json, reference: &Json, value: &Value, path: &str) -> Vec<String> {
    let index: usize = reference["$ref"].as_str().unwrap().trim_start_matches("#/").parse().unwrap();
    let of = &types[index];
    let fits = match (of["$type"].as_str().unwrap(), value) {
        (_, Value::Null | Value::Symbol(_))
        | ("StringType", Value::String(_) | Value::Template(_))
        | ("BooleanType", Value::Bool(_))
        | ("IntegerType", Value::Number(_)) => true,
        ("StringLiteralType", _) => of["value"].as_str().zip(value.as_str()).is_some_and(|(a, b)| a == b),
        ("UnionType", _) => {
            of["elements"].as_array().unwrap().iter().any(|it| misfits(types, it, value, path).is_empty())
        }
        ("ArrayType", Value::List(items)) => {
            return items.iter().flat_map(|item| misfits(types, &of["itemType"], item, path)).collect();
        }
        ("ObjectType", Value::Map(fields)) => {
            const REQUIRED: u64 = 1;
            const READ_ONLY: u64 = 2;
            let properties = of["properties"].as_object().unwrap();
            let has = |property: &Json, flag| property["flags"].as_u64().unwrap() & flag != 0;
            let outside_body = |name: &str| path == "body" && ["name", "location"].contains(&name);
            let missing = properties
                .iter()
                .filter(|(name, it)| has(it, REQUIRED) && !fields.contains_key(name.as_str()) && !outside_body(name));
            let wrong = fields.iter().flat_map(|(name, field)| {
                match properties.get(&**name).filter(|it| !has(it, READ_ONLY)) {
                    Some(property) => misfits(types, &property["type"], field, &format!("{path}.{name}")),
                    None => vec![format!("{path}.{name} cannot be written")],
                }
            });
            return missing.map(|(name, _)| format!("{path}.{name} is required")).chain(wrong).collect();
        }
        _ => false,
    };
    Vec::from_iter((!fits).then(|| format!("{path} is not a {}", of["$type"])))
}

#[test]
#[ignore = "needs AZAPI_SCHEMAS: the folder internal/azure/generated of Azure/terraform-provider-azapi"]
fn bodies_fit_the_schemas_that_azapi_validates_with() {
    let folder = std::env::var("AZAPI_SCHEMAS").unwrap();
    let mut checked = 0;
    for text in FULL
        .iter()
        .map(|(before, _)| rewritten(before))
        .chain([rewritten(&vault("  tenant_id = \"t\"\n  sku_name = \"standard\"\n", ""))])
    {
        let analysis = Analysis::new(workspace(&text), Default::default()).unwrap();
        let config = &analysis.results().config;
        let eval = Evaluator::new(config);
        for node in config.nodes().filter(|&node| {
            config.decl(node).kind == DeclKind::Resource && config.decl(node).type_name.starts_with("azapi_")
        }) {
            let resource = eval.object(eval.instances(node)[0]);
            let name = resource.get("type").value.as_str().unwrap().to_owned();
            let (namespace, version) =
                (name.split('/').next().unwrap().to_lowercase(), name.split('@').nth(1).unwrap());
            let path =
                format!("{folder}/{}/{namespace}/{version}/types.json", namespace.trim_start_matches("microsoft."));
            let types: Json = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
            let schema = types
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["$type"] == "ResourceType" && it["name"] == name)
                .unwrap();
            let body = resource.get("body").value;
            assert!(body.fields().is_some(), "{name} has no known body");
            assert_eq!(misfits(&types, &schema["body"], &body, "body"), [""; 0], "in {name}");
            checked += 1;
        }
    }
    assert_eq!(checked, 5);
}
