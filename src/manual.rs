//! What each rule means. The pages under `docs/rules` are the only copy.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub id: &'static str,
    pub title: &'static str,
    /// Markdown, without the title.
    pub text: &'static str,
}

macro_rules! entries {
    ($($id:literal),* $(,)?) => { &[$(Entry::new($id, include_str!(concat!("../docs/rules/", $id, ".md")))),*] };
}

pub static ENTRIES: &[Entry] = entries![
    "endpoint-cycle",
    "missing-reference",
    "early-read",
    "reference-cycle",
    "endpoint-race",
    "access-race",
    "endpoint-dns",
    "endpoint-subresource",
    "inline-endpoint",
    "parent-mismatch",
    "inline-conflict",
    "perpetual-diff",
    "missing-service-endpoint",
    "provider-defect",
    "sleep-ordering",
    "undeclared-reference",
    "duplicate-declaration",
    "legacy-syntax",
    "syntax-error",
    "error-log",
];

pub fn entry(id: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.id == id)
}

impl Entry {
    /// A page starts with `# Title`.
    const fn new(id: &'static str, page: &'static str) -> Self {
        let page = page.split_at("# ".len()).1;
        let mut end = 0;
        while page.as_bytes()[end] != b'\n' {
            end += 1;
        }
        let (title, text) = page.split_at(end);
        Self { id, title: title.trim_ascii(), text: text.trim_ascii_start() }
    }
}
