//! Under which names each literal and each reference stands.
//!
//! A block's header becomes one name for each of its words, so HCL gives the same tree as `.tf.json`.
//! Strings that only steer an expression (an index, a condition, a file's path) are left out, since
//! replacing one would change what the configuration means and hide nothing.

use std::ops::Range;

use super::tokens::{self, Comments, Kind, Token};
use crate::source::secrets::{self, Hint, among};

/// Frames kept open. Deeper text is past the analysis's limit, or is not code.
const DEPTH: usize = 256;
/// Lines after `in resource "type" "name":` in an error that quote that block.
const QUOTED_LINES: usize = 4;

/// A name, or with an empty name a pair of braces. A parent comes before its children, and the root is 0.
pub struct Node<'a> {
    pub parent: usize,
    pub name: &'a str,
    /// These braces hold `sensitive = true`, or a `name` that marks a secret.
    pub marked: bool,
}

pub enum Value<'a> {
    Literal(Range<usize>),
    /// Such as `var.settings`, and the attribute that is taken from it in the end.
    Reference(&'a str, Option<&'a str>),
}

pub struct Outline<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Each with the node that it stands under.
    pub values: Vec<(usize, Value<'a>)>,
    /// Top-level blocks that were closed.
    pub blocks: Vec<Range<usize>>,
    /// The literal text of every string but a label or a key.
    pub strings: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
}

/// What is open: the top level, a bracket of any kind, or a template.
#[derive(Default)]
struct Frame<'a> {
    closer: u8,
    /// Where its keys go, and where values go just now.
    base: usize,
    node: usize,
    /// The function whose arguments these are, and which argument this is.
    call: &'a str,
    argument: usize,
    /// How many values there were when this argument began.
    mark: usize,
    is_index: bool,
    /// It builds a text from parts, most of which are no secret.
    is_assembled: bool,
    block_start: Option<usize>,
}

struct Reader<'a> {
    text: &'a str,
    outline: Outline<'a>,
    frame: Frame<'a>,
    outer: Vec<Frame<'a>>,
    quoted_lines: usize,
}

pub fn read(text: &str, treatment: Comments) -> Outline<'_> {
    let (tokens, comments) = tokens::read(text, treatment);
    let nodes = vec![Node { parent: 0, name: "", marked: false }];
    let outline = Outline { nodes, values: Vec::new(), blocks: Vec::new(), strings: Vec::new(), comments };
    let mut reader = Reader { text, outline, frame: Frame::default(), outer: Vec::new(), quoted_lines: 0 };
    let mut at = 0;
    while at < tokens.len() {
        let (previous, rest) = (at.checked_sub(1).map(|before| &tokens[before]), &tokens[at..]);
        at +=
            reader.header(rest).or_else(|| reader.key(previous, rest)).unwrap_or_else(|| reader.value(previous, rest));
    }
    reader.outline
}

impl<'a> Reader<'a> {
    fn word(&self, token: &Token) -> &'a str {
        &self.text[token.span.clone()]
    }

    fn child(&mut self, parent: usize, name: &'a str) -> usize {
        self.outline.nodes.push(Node { parent, name, marked: false });
        self.outline.nodes.len() - 1
    }

    fn open(&mut self, closer: u8, base: usize) {
        let frame = Frame { closer, base, node: base, mark: self.outline.values.len(), ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        if self.outer.len() < DEPTH {
            self.outer.push(outer);
        }
    }

    /// Takes a block's header, and says how many tokens that was. A top-level one closes all that is open.
    fn header(&mut self, tokens: &[Token]) -> Option<usize> {
        let length = tokens.iter().take(4).position(|token| !matches!(token.kind, Kind::Word | Kind::String))?;
        let keyword = self.word(&tokens[0]);
        let is_top = match length {
            _ if tokens[0].kind != Kind::Word => return None,
            1 => among("locals terraform moved import removed", keyword) && self.outer.is_empty(),
            2 => among("variable output module provider check", keyword),
            _ => among("resource data ephemeral", keyword),
        };
        let is_nested = self.frame.node == self.frame.base && self.frame.closer == b'}';
        let has_body = tokens[length].kind == Kind::Open(b'}');
        let is_quoted = tokens[length].kind == Kind::Mark(b':') && tokens[length - 1].kind == Kind::String;
        let is_fragment = length == 1 && self.outer.is_empty() && self.frame.node == self.frame.base;
        if !(has_body && (is_top || is_nested || is_fragment) || is_quoted && is_top) {
            return None;
        }
        if is_top {
            (self.frame, self.outer) = Default::default();
        }
        let mut node = self.frame.base;
        for token in &tokens[..length] {
            node = self.child(node, self.word(token));
        }
        let body = self.child(node, "");
        if has_body {
            self.open(b'}', body);
            self.frame.block_start = is_top.then_some(tokens[0].span.start);
        } else {
            (self.frame.base, self.frame.node, self.quoted_lines) = (body, body, QUOTED_LINES);
        }
        Some(length + 1)
    }

    /// Takes `name =`, `"name":` or, as Terraform's errors put it, `var.name is`.
    fn key(&mut self, previous: Option<&Token>, tokens: &[Token]) -> Option<usize> {
        let [key, sign, value, ..] = tokens else { return None };
        let starts_entry = self.frame.closer == b'}'
            && previous.is_some_and(|token| matches!(token.kind, Kind::Open(_) | Kind::Mark(b',' | b'\n')));
        let name = match (key.kind, sign.kind) {
            (Kind::Word | Kind::String, Kind::Mark(b'=')) => self.word(key),
            (Kind::Word | Kind::String, Kind::Mark(b':')) if starts_entry => self.word(key),
            (Kind::Word, Kind::Word) if self.word(sign) == "is" && value.kind == Kind::String => self.word(key),
            _ => return None,
        };
        let marks = match name {
            "sensitive" | "secret" | "secure" => self.word(value) == "true",
            "name" | "key" => value.kind == Kind::String && secrets::hint(self.word(value)) == Hint::Secret,
            _ => false,
        };
        self.outline.nodes[self.frame.base].marked |= marks;
        self.frame.node = self.child(self.frame.base, name.trim_start_matches("var."));
        self.frame.mark = self.outline.values.len();
        Some(2)
    }

    /// Takes one token of an expression, or of prose.
    fn value(&mut self, previous: Option<&Token>, tokens: &[Token]) -> usize {
        let token = &tokens[0];
        let is_compared = [previous, tokens.get(1)].iter().flatten().any(|beside| beside.kind == Kind::Compare);
        match token.kind {
            Kind::String | Kind::Text => {
                self.outline.strings.push(token.span.clone());
                if !is_compared {
                    self.literal(token);
                }
            }
            Kind::Word if !is_compared => self.traversal(previous, tokens),
            Kind::Open(closer) => self.bracket(closer, previous, token),
            Kind::Close(closer) => self.close(closer, token),
            // What came before it was a condition.
            Kind::Mark(b'?') if !self.outer.is_empty() => self.outline.values.truncate(self.frame.mark),
            Kind::Mark(b',') => self.next_argument(),
            Kind::Mark(b'\n') if matches!(self.frame.closer, 0 | b'}') => {
                self.quoted_lines = self.quoted_lines.saturating_sub(1);
                if self.outer.is_empty() && self.quoted_lines == 0 {
                    self.frame.base = 0;
                }
                if previous.is_none_or(|token| !matches!(token.kind, Kind::Mark(b':' | b'='))) {
                    self.next_argument();
                }
            }
            _ => {}
        }
        1
    }

    fn literal(&mut self, token: &Token) {
        let text = self.word(token);
        self.outline.values.push((self.frame.node, Value::Literal(token.span.clone())));
        if token.kind == Kind::Text {
            self.frame.is_assembled |= !text.trim().is_empty();
            // In "Server=${a};Password=${b}", `b` has a name of its own.
            let name = text.strip_suffix('=').and_then(|text| text.rsplit([';', ' ', '&', '?', '\n']).next());
            self.frame.node = name.map_or(self.frame.base, |name| self.child(self.frame.base, name));
        }
    }

    fn traversal(&mut self, previous: Option<&Token>, tokens: &[Token]) {
        let word = self.word(&tokens[0]);
        let mut parts = word.split('.');
        let value = match (parts.next(), parts.next()) {
            (Some(digits), None) if digits.len() > 3 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Value::Literal(tokens[0].span.clone())
            }
            (Some(scope @ ("var" | "local" | "each")), Some(name)) => {
                let key = match tokens {
                    [_, opening, key, ..] if key.kind == Kind::String => {
                        (opening.kind == Kind::Open(b']') || self.frame.call == "lookup").then(|| self.word(key))
                    }
                    _ => None,
                };
                Value::Reference(&word[..scope.len() + 1 + name.len()], key.or(parts.next_back()))
            }
            // The end of `var.users[each.key].password`.
            (Some(""), Some(_)) if previous.is_some_and(|token| token.kind == Kind::Close(b']')) => {
                let latest = self.outline.values.get_mut(self.frame.mark..).and_then(<[_]>::last_mut);
                if let Some((_, Value::Reference(_, attribute))) = latest {
                    *attribute = word.rsplit('.').next();
                }
                return;
            }
            _ => return,
        };
        self.outline.values.push((self.frame.node, value));
    }

    fn bracket(&mut self, closer: u8, previous: Option<&Token>, token: &Token) {
        let attached = previous.filter(|previous| previous.span.end == token.span.start);
        let call = attached.filter(|name| closer == b')' && name.kind == Kind::Word).map_or("", |name| self.word(name));
        let is_prose = self.outer.is_empty() && self.frame.node == self.frame.base;
        let base = match closer {
            b'}' => self.child(self.frame.node, ""),
            b')' | b']' if is_prose => return,
            _ if call == "sensitive" => self.child(self.frame.node, "secret"),
            _ => self.frame.node,
        };
        self.open(closer, base);
        self.frame.call = call;
        self.frame.is_assembled = among("format formatlist join", call);
        self.frame.is_index =
            closer == b']' && attached.is_some_and(|token| matches!(token.kind, Kind::Word | Kind::Close(_)));
    }

    fn next_argument(&mut self) {
        let steers = match self.frame.argument {
            0 => among("file filebase64 templatefile join split regex", self.frame.call),
            1 => self.frame.call == "lookup",
            _ => false,
        };
        if steers {
            self.outline.values.truncate(self.frame.mark);
        }
        self.frame.argument += 1;
        self.frame.node = self.frame.base;
        if !self.frame.is_assembled {
            self.frame.mark = self.outline.values.len();
        }
    }

    /// Closes the innermost frame that ends with this character, and whatever was left open inside it.
    fn close(&mut self, closer: u8, token: &Token) {
        if self.frame.closer != closer && (closer != b'}' || self.outer.iter().all(|frame| frame.closer != closer)) {
            return;
        }
        while let Some(outer) = self.outer.pop() {
            let mark = self.frame.mark.min(self.outline.values.len());
            if self.frame.is_index {
                self.outline.values.truncate(mark);
            } else if self.frame.is_assembled {
                let parts = self.outline.values.split_off(mark).into_iter();
                let base = self.frame.base;
                self.outline
                    .values
                    .extend(parts.filter(|(node, part)| *node != base || matches!(part, Value::Literal(_))));
            } else {
                self.next_argument();
            }
            let closed = std::mem::replace(&mut self.frame, outer);
            if closed.closer == closer {
                self.outline.blocks.extend(closed.block_start.map(|start| start..token.span.end));
                return;
            }
        }
    }
}
