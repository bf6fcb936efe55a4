//! On generated configurations, a fix never adds a cycle or loses a comment, and a second run changes nothing.

use std::fmt::Write;

use unknot::engine::Session;

use crate::support::*;

struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.roll(options.len())]
    }
}

/// One workload, each part of it right or wrong by chance. `@` is its number, and `%` another's.
fn workload(dice: &mut Dice) -> Vec<String> {
    let group = |dice: &mut Dice| {
        dice.pick(&[
            "azurerm_resource_group.g@.name",
            "\"rg-@\"",
            "\"rg-%\"",
            "local.group@",
            "data.azurerm_resource_group.g@.name",
        ])
    };
    let waits = |dice: &mut Dice| {
        dice.pick(&[
            "",
            "",
            "",
            "\n  depends_on = [azurerm_key_vault.v%]\n",
            "\n  depends_on = [\n    azurerm_private_endpoint.e%,\n  ]\n",
            "\n  depends_on = [azurerm_key_vault_secret.s%]\n",
        ])
    };
    let policy =
        "    object_id = data.azurerm_client_config.me.object_id\n    secret_permissions = [\"Get\", \"Set\"]\n";
    let inline = [
        String::new(),
        format!("  access_policy {{\n{policy}  }}\n"),
        format!("  dynamic \"access_policy\" {{\n    for_each = [\"a\"]\n    content {{\n{policy}    }}\n  }}\n"),
    ];
    let closed = dice.pick(&[
        "",
        "  public_network_access_enabled = false\n",
        "  network_acls {\n    default_action = \"Deny\"\n    ip_rules = [\"203.0.113.9\"]\n  }\n",
    ]);
    let proposed = dice.pick(&["", "", "", "  private_endpoint {\n    subnet_id = azurerm_subnet.n@.id\n  }\n"]);
    let rules = dice.pick(&["", "  static_website {\n    index_document = \"a\"\n  }\n", "  network_rules {\n    default_action = \"Allow\"\n  }\n", "  network_rules {\n    default_action = \"Deny\"\n    virtual_network_subnet_ids = [azurerm_subnet.n%.id]\n  }\n"]);
    let endpoint = |name: &str, target: &str, names: &str| {
        format!(
            "resource \"azurerm_private_endpoint\" \"{name}\" {{\n  name = \"pe-{name}\"\n  subnet_id = azurerm_subnet.n@.id\n  private_service_connection {{\n    private_connection_resource_id = {target}.id\n    subresource_names = [{names}]\n  }}\n}}\n"
        )
    };
    vec![
        "locals {\n  group@ = format(\"rg-%s\", @)\n}\n".replace("%s", "\u{1}s"),
        format!(
            "resource \"azurerm_resource_group\" \"g@\" {{\n  name = \"rg-@\"\n{}}}\n",
            if dice.roll(6) == 0 { waits(dice) } else { "" }
        ),
        "data \"azurerm_resource_group\" \"g@\" {\n  name = local.group@\n}\n".into(),
        format!(
            "resource \"azurerm_subnet\" \"n@\" {{\n  name = \"snet-@\"\n  resource_group_name = {}\n}}\n",
            group(dice)
        ),
        format!(
            "resource \"azurerm_key_vault\" \"v@\" {{\n  name = \"kv-@\"\n  resource_group_name = {}\n{closed}{}{proposed}{}}}\n",
            group(dice),
            inline[dice.roll(3)],
            waits(dice)
        ),
        format!(
            "resource \"azurerm_key_vault_access_policy\" \"p@\" {{\n  key_vault_id = azurerm_key_vault.v@.id\n{}{}}}\n",
            policy.replace("    ", "  "),
            waits(dice)
        ),
        format!(
            "resource \"azurerm_key_vault_secret\" \"s@\" {{\n  name = \"s\"\n  key_vault_id = azurerm_key_vault.v@.id\n{}}}\n",
            waits(dice)
        ),
        format!(
            "resource \"azurerm_storage_account\" \"a@\" {{\n  name = \"st@\"\n  resource_group_name = {}\n  account_tier = \"Standard\"\n  account_replication_type = \"LRS\"\n{rules}}}\n",
            group(dice)
        ),
        endpoint("e@", "azurerm_key_vault.v@", dice.pick(&["\"vault\"", "\"vault\"", "\"blob\""])),
        endpoint("b@", "azurerm_storage_account.a@", dice.pick(&["\"blob\"", "\"file\"", "\"blob\", \"queue\""])),
    ]
}

/// The text, and how many comments it has.
fn configuration(seed: u64) -> (String, usize) {
    let dice = &mut Dice(seed);
    let count = 1 + dice.roll(3);
    let mut blocks = vec![
        pinned(dice.pick(&["~> 2.40.0", "3.62.1", "~> 3.100", "~> 4.10.0", "~> 4.47"])),
        "provider \"azurerm\" {\n  features {}\n}\n".into(),
        "data \"azurerm_client_config\" \"me\" {}\n".into(),
    ];
    for index in 0..count {
        for block in workload(dice) {
            let block = block
                .replace('@', &index.to_string())
                .replace('%', &dice.roll(count).to_string())
                .replace('\u{1}', "%");
            blocks.insert(1 + dice.roll(blocks.len()), block);
        }
    }
    let (mut text, mut comments) = (String::new(), 0);
    for line in blocks.join("\n").lines() {
        let (above, beside) = [("# note @.\n", ""), ("", " # note @."), ("", " /* note @. */"), ("// note @.\n", "")]
            .get(dice.roll(16))
            .copied()
            .unwrap_or_default();
        write!(text, "{}", format!("{above}{line}{beside}\n").replace("note @", &format!("note {comments}"))).unwrap();
        comments += usize::from(above != beside);
    }
    (if dice.roll(4) == 0 { text.replace('\n', "\r\n") } else { text }, comments)
}

fn count(session: &Session, rule: &str) -> usize {
    session.report().findings.iter().filter(|finding| finding.rule == rule).count()
}

#[track_caller]
fn assert_sound(seed: u64, before: &Session, after: &Session, comments: usize) {
    let (old, new) = (&before.workspace().files[0].text, &after.workspace().files[0].text);
    assert_eq!(count(after, "syntax-error"), 0, "seed {seed}:\n{new}");
    assert!(count(after, "reference-cycle") <= count(before, "reference-cycle"), "seed {seed} gains a cycle:\n{new}");
    assert_eq!(
        new.matches("\r\n").count(),
        if old.contains('\r') { new.matches('\n').count() } else { 0 },
        "seed {seed}:\n{new:?}"
    );
    for number in 0..comments {
        assert!(new.contains(&format!("note {number}.")), "seed {seed} loses note {number}:\n{old}\nbecame\n{new}");
    }
}

#[test]
fn fixing_everything_is_sound_and_settles() {
    let mut changed = 0;
    for seed in 0..60 {
        let (text, comments) = configuration(seed);
        let (before, options) = (session(&text), all(seed % 3 != 0));
        let rewrite = before.fix_all(&options);
        let after = Session::new(before.after(&rewrite)).unwrap();
        assert_sound(seed, &before, &after, comments);
        assert_eq!(after.fix_all(&options).applied, [], "seed {seed} does not settle");
        changed += rewrite.changes.len();
    }
    assert!(changed > 50, "only {changed} configurations had anything to mend");
}

#[test]
fn every_single_fix_is_sound() {
    let (mut offered, mut made) = (0, 0);
    for seed in 1000..1012 {
        let (text, comments) = configuration(seed);
        let before = session(&text);
        for (finding, fix) in before
            .report()
            .findings
            .iter()
            .enumerate()
            .flat_map(|(index, finding)| (0..finding.fixes.len()).map(move |fix| (index, fix)))
        {
            offered += 1;
            if let Ok(rewrite) = before.preview(finding, fix) {
                assert_sound(seed, &before, &Session::new(before.after(&rewrite)).unwrap(), comments);
                made += 1;
            }
        }
    }
    assert!(made * 4 > offered * 3, "only {made} of {offered} fixes passed their check");
}
