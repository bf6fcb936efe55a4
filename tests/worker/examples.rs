//! Each example gives the findings that it is there to show, and its fixes mend it.

use unknot::engine::Session;
use unknot::report::FixOptions;
use unknot::source::Workspace;

fn check(name: &str, loud: &[&str]) {
    let text = std::fs::read_to_string(format!("{}/src/ui/examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let rules = |session: &Session| {
        let findings = session.report().findings.iter().filter(|finding| finding.is_loud());
        let mut rules: Vec<String> = findings.map(|finding| finding.rule.clone()).collect();
        rules.sort();
        rules
    };
    let session = Session::new(Workspace::paste("main.tf", text)).unwrap();
    assert_eq!(rules(&session), loud);

    let rewrite = session.fix_all(&FixOptions { review: true, rule: None });
    let mut left = rules(&Session::new(session.after(&rewrite)).unwrap());
    // No rewrite takes a pasted error out of the text.
    left.retain(|rule| rule != "error-log");
    assert_eq!(left, [""; 0], "{:?}", rewrite.declined);
}

#[test]
fn vault_loop() {
    check("vault-loop.tf", &["endpoint-cycle"]);
}

#[test]
fn refresh_times_out() {
    check("refresh-times-out.txt", &["endpoint-cycle", "error-log"]);
}

#[test]
fn policies_before_vault() {
    check("policies-before-vault.tf", &["missing-reference", "missing-reference"]);
}

#[test]
fn acl_never_settles() {
    check("acl-never-settles.tf", &["perpetual-diff"]);
}

#[test]
fn key_before_grant() {
    check("key-before-grant.tf", &["access-race", "provider-defect"]);
}

#[test]
fn inline_endpoint() {
    check("inline-endpoint.tf", &["inline-endpoint"]);
}
