use unknot::engine::Session;

use crate::check::{paste, project};
use crate::parts::*;

const LOCK: &str =
    "--- .terraform.lock.hcl\nprovider \"registry.terraform.io/hashicorp/azurerm\" { version = \"3.50.0\" }";

fn version(session: &Session) -> &str {
    &session.report().basis.provider.as_ref().unwrap().version
}

#[test]
fn the_newest_that_everything_allows() {
    for (constraint, written, newest) in [
        (">= 2.0", "", "5.2.0"),
        ("~> 3.0", "", "3.117.1"),
        ("~> 3.62.0", "", "3.62.1"),
        (">= 3.0, < 4.9", "", "4.8.0"),
        (">= 2.0", RBAC, "4.81.0"),
        (">= 1.0", r#"sku { name = "standard" }"#, "1.44.0"),
        ("~> 3.0", r#"sku { name = "standard" }"#, "3.117.1"),
    ] {
        assert_eq!(version(&project(&[&pin(constraint), &vault(written)])), newest, "{constraint} {written}");
    }
}

#[test]
fn the_lock_counts_while_the_constraints_allow_it() {
    assert_eq!(version(&project(&[&pin("~> 3.0"), &vault(""), LOCK])), "3.50.0");
    assert_eq!(version(&project(&[&pin("~> 4.0"), &vault(""), LOCK])), "4.81.0");
}

#[test]
fn the_users_choice_comes_first() {
    let mut workspace = project(&[&vault(""), LOCK]).workspace().clone();
    workspace.settings.provider_version = Some("2.10.0".into());
    assert_eq!(version(&Session::new(workspace.clone()).unwrap()), "2.10.0");
    workspace.settings.provider_version = Some("latest".into());
    assert!(Session::new(workspace).is_err());
}

#[test]
fn a_version_that_a_paste_names() {
    let text =
        "+ provider registry.terraform.io/hashicorp/azurerm v3.73.0\n\nresource \"azurerm_key_vault\" \"v\" {}\n";
    assert_eq!(version(&paste(text)), "3.73.0");
}
