//! What holds for any text, tried on seeded random edits; and the order of the layers.

use std::path::Path;

use unknot::engine::{Cache, Session};
use unknot::report::{Detail, EdgeKind};
use unknot::sorting::Arrange;
use unknot::source::{Kind, Workspace};

const SEED: &str = r#"# main.tf
variable "v" { default = { a = "é" } }
locals {
  l = [for k, v in var.v : "${k}-%{if true}${v}%{endif}"]
}
module "m" {
  source = "./m"
  i      = <<-E
    ${azurerm_key_vault.a[0].id}
  E
}
resource "azurerm_key_vault" "a" {
  count = 2
  dynamic "contact" {
    for_each = local.l
    content { email = contact.value }
  }
}
resource "azurerm_private_endpoint" "e" {
  depends_on = ["module.m"]
  private_service_connection { private_connection_resource_id = azurerm_key_vault.a[0].id }
}
│ Error: context deadline exceeded
│   with azurerm_key_vault.a[0],
# override.tf
locals { l = [] }
# a.tf.json
{"output": {"o": {"value": "é${module.m.o}"}}}
# m/main.tf
variable "i" {}
output "o" { value = format("%s", var.i) }
"#;

const PIECES: &str =
    "{|}|[|]|(|)|\"|${|%{|\n|\r\n|...|…|“|”|\u{a0}|\u{feff}|é|😀|<<E\n|\nE\n|/*|*/|#|\\|.|,|=|> |```|\0|locals {";

/// Xorshift.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % limit as u64) as usize
    }

    fn edit(&mut self, text: &mut String) -> u32 {
        let pieces: Vec<&str> = PIECES.split('|').collect();
        let start = text.floor_char_boundary(self.below(text.len() + 1));
        let end = text.ceil_char_boundary(start + [0, 0, 1, 9][self.below(4)]);
        let from = SEED.floor_char_boundary(self.below(SEED.len()));
        let copied = &SEED[from..SEED.ceil_char_boundary(from + self.below(60))];
        text.replace_range(start..end, [pieces[self.below(pieces.len())], "", copied][self.below(3)]);
        start as u32
    }
}

#[test]
fn any_text_gives_sound_places_and_the_cache_changes_nothing() {
    for seed in 1..=60_u64 {
        let mut random = Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let (mut text, mut cache) = (SEED.to_owned(), Cache::default());
        for _ in 0..12 {
            let at = random.edit(&mut text);
            let kind = if seed % 4 == 0 { Kind::Project } else { Kind::Paste };
            let workspace = Workspace { kind, ..Workspace::paste("main.tf", &text) };
            let (fresh, cached) = (Session::new(workspace.clone()), Session::with_cache(workspace, cache));
            let detail = if seed % 2 == 0 { Detail::Everything } else { Detail::Resources };
            let result = |it: &Session| (it.report().clone(), it.graph(detail));
            assert_eq!(fresh.as_ref().map(result), cached.as_ref().map(result), "{text}");
            cache = cached.map(Session::into_cache).unwrap_or_default();
            let Ok(session) = fresh else { continue };
            let (report, graph) = result(&session);
            let mut places = [report.skipped.clone(), session.references(0, at)].concat();
            places.extend(report.findings.iter().flat_map(|finding| &finding.evidence).map(|it| it.place));
            places.extend(graph.nodes.iter().map(|node| node.place).chain(report.parts.iter().map(|it| it.place)));
            places.extend(session.definition(0, at).into_iter().chain(session.hover(0, at).map(|it| it.place)));
            assert!(places.iter().all(|it| text.get(it.start as usize..it.end as usize).is_some()), "{text}");
            assert!(text.is_char_boundary(session.completions(0, at).from as usize), "{text}");
            assert!(session.rename(0, at, "new").map_or(true, |it| it.changes[0].text.contains("new")), "{text}");
        }
    }
}

#[test]
fn the_graph_follows_an_edit_that_changes_one_edge() {
    let mut cache = Cache::default();
    for (line, edges) in [
        ("v = local.a", vec![(1, 0, EdgeKind::Reference)]),
        ("w = local.a", vec![(1, 0, EdgeKind::Reference)]),
        ("depends_on = [local.a]", vec![(1, 0, EdgeKind::DependsOn)]),
        ("v = local.b", vec![]),
    ] {
        let text = format!("resource t a {{}}\nresource t b {{ {line} }}\nlocals {{\na = t.a.id\nb = 1\n}}");
        let session = Session::with_cache(Workspace::paste("main.tf", text), cache).unwrap();
        let graph = session.graph(Detail::Resources);
        assert_eq!(Vec::from_iter(graph.edges.iter().map(|edge| (edge.from, edge.to, edge.kind))), edges, "{line}");
        cache = session.into_cache();
    }
}

#[test]
fn arranging_is_a_stable_sort() {
    let mut random = Random(7);
    for length in 0..200 {
        let items: Vec<(usize, usize)> = (0..length).map(|_| (random.below(9), random.below(99))).collect();
        let [mut expected, mut by_key, mut by_comparison] = [0; 3].map(|_| items.clone());
        expected.sort_by_key(|item| item.0);
        by_key.arrange_by_key(|item| item.0);
        by_comparison.arrange_by(|a, b| a.0.cmp(&b.0));
        assert_eq!([&by_key, &by_comparison], [&expected; 2]);
    }
}

fn source_of(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path.with_extension("rs")).unwrap_or_default(),
    }
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = source_of(&root.join("lib"));
    let layers: Vec<&str> = lib.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    for (index, layer) in layers.iter().enumerate() {
        let source = source_of(&root.join(layer));
        assert!(!source.is_empty(), "{layer}");
        let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for path in code.split("crate::").skip(1) {
            let group = path.strip_prefix('{').and_then(|group| group.split_once(';'));
            for item in group.map_or(vec![path], |(group, _)| group.split(',').collect()) {
                let used = item.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(!layers[index + 1..].contains(&used), "{layer} uses {used}");
            }
        }
    }
}
