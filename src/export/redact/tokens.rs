//! Any text as the tokens of HCL and JSON.
//!
//! The analysis skips what does not parse, but a secret there must be found all the same: in a block
//! half typed, in a plan's output, in code that is commented out. So this refuses nothing.

use std::ops::Range;

use rustc_hash::FxHashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name, a number, or a traversal with its dots.
    Word,
    /// The content of a string that has no interpolation.
    String,
    /// Literal text in a template, which stands between `Open(b'"')` and `Close(b'"')`.
    Text,
    /// Both carry the closing character.
    Open(u8),
    Close(u8),
    /// `==` or `!=`.
    Compare,
    Mark(u8),
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    Skip,
    /// Read what a comment says as if it were code.
    Read,
}

enum Mode<'a> {
    Quoted,
    Heredoc(&'a str),
    /// With this many braces open inside it.
    Interpolation(usize),
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    treatment: Comments,
    modes: Vec<Mode<'a>>,
    tokens: Vec<Token>,
    comments: Vec<Range<usize>>,
    /// The last place at which each line stands, to tell whether a heredoc ever ends.
    lines: Option<FxHashMap<&'a str, usize>>,
    last_comment_end: Option<usize>,
}

/// The tokens, and the inside of each comment that was skipped.
pub fn read(text: &str, treatment: Comments) -> (Vec<Token>, Vec<Range<usize>>) {
    let (modes, tokens, comments) = Default::default();
    let last_comment_end = text.rfind("*/");
    let mut lexer = Lexer { text, at: 0, treatment, modes, tokens, comments, lines: None, last_comment_end };
    while lexer.at < text.len() {
        match lexer.modes.last() {
            Some(Mode::Quoted) => lexer.template(None),
            Some(&Mode::Heredoc(marker)) => lexer.template(Some(marker)),
            _ => lexer.code(),
        }
    }
    (lexer.tokens, lexer.comments)
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The length of the colour code, such as a terminal's log holds, at the start of some text.
pub fn colour_code(text: &[u8]) -> usize {
    let Some(rest) = text.strip_prefix(b"\x1b[") else { return 0 };
    let settings = rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    if rest.get(settings).is_some_and(u8::is_ascii_alphabetic) { settings + 3 } else { 0 }
}

impl<'a> Lexer<'a> {
    fn push(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, span: self.at..self.at + length });
        self.at += length;
    }

    fn code(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        let skips = self.treatment == Comments::Skip;
        match *rest {
            [b'#', ..] if skips => self.comment(1, "\n", 0),
            [b'/', b'/', ..] if skips => self.comment(2, "\n", 0),
            [b'/', b'*', ..] if skips && self.last_comment_end > Some(self.at + 1) => self.comment(2, "*/", 2),
            [b'"', ..] => self.open_template(Mode::Quoted, 1),
            [b'<', b'<', ..] => self.heredoc(),
            [b'=' | b'!', b'=', ..] => self.push(Kind::Compare, 2),
            [b'=', b'>', ..] | [b'<' | b'>', b'=', ..] => self.push(Kind::Mark(b'>'), 2),
            [b'{', ..] => {
                if let Some(Mode::Interpolation(braces)) = self.modes.last_mut() {
                    *braces += 1;
                }
                self.push(Kind::Open(b'}'), 1);
            }
            [b'}', ..] => match self.modes.last_mut() {
                Some(Mode::Interpolation(0)) => {
                    self.modes.pop();
                    self.push(Kind::Close(b')'), 1);
                }
                Some(Mode::Interpolation(braces)) => {
                    *braces -= 1;
                    self.push(Kind::Close(b'}'), 1);
                }
                _ => self.push(Kind::Close(b'}'), 1),
            },
            [b'[', ..] => self.push(Kind::Open(b']'), 1),
            [b'(', ..] => self.push(Kind::Open(b')'), 1),
            [byte @ (b']' | b')'), ..] => self.push(Kind::Close(byte), 1),
            [byte @ (b'=' | b':' | b',' | b'?' | b'\n'), ..] => self.push(Kind::Mark(byte), 1),
            [byte, ..] if is_word(byte) => {
                self.push(Kind::Word, rest.iter().take_while(|&&byte| is_word(byte)).count())
            }
            _ => self.at += colour_code(rest).max(1),
        }
    }

    fn comment(&mut self, opening: usize, closing: &str, closing_length: usize) {
        let start = self.at + opening;
        let end = self.text[start..].find(closing).map_or(self.text.len(), |length| start + length);
        self.comments.push(start..end);
        self.at = end + closing_length;
    }

    fn heredoc(&mut self) {
        let text = self.text;
        let rest = text[self.at + 2..].trim_start_matches('-');
        let (marker, rest) = rest.split_at(rest.bytes().take_while(|&byte| is_word(byte)).count());
        let body = rest.trim_start_matches([' ', '\r']).strip_prefix('\n').filter(|_| !marker.is_empty());
        let Some(start) = body.map(|body| text.len() - body.len()) else { return self.at += 2 };
        let treatment = self.treatment;
        let lines = self.lines.get_or_insert_with(|| {
            let mut end = 0;
            let lines = text.split_inclusive('\n').map(|line| {
                end += line.len();
                (bare(line, treatment), end)
            });
            lines.collect()
        });
        if lines.get(marker).is_some_and(|&end| end > start) {
            self.open_template(Mode::Heredoc(marker), start - self.at);
        } else {
            self.at += 2;
        }
    }

    fn open_template(&mut self, mode: Mode<'a>, length: usize) {
        self.modes.push(mode);
        self.push(Kind::Open(b'"'), length);
    }

    /// Reads up to the next interpolation, or to the end of the string or of the heredoc with this marker.
    fn template(&mut self, marker: Option<&str>) {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let mut end = start;
        let closing = loop {
            if let Some(marker) = marker.filter(|_| bytes[end - 1] == b'\n') {
                let line = self.text[end..].lines().next().unwrap_or_default();
                if bare(line, self.treatment) == marker {
                    break line.len();
                }
            }
            end += match bytes[end..] {
                [] => break 0,
                [b'"', ..] if marker.is_none() => break 1,
                [b'\n', ..] if marker.is_none() => break 0,
                [b'\\', b'"' | b'\\', ..] if marker.is_none() => 2,
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
                [b'$' | b'%', b'{', ..] => {
                    self.push(Kind::Text, end - start);
                    self.modes.push(Mode::Interpolation(0));
                    return self.push(Kind::Open(b')'), 2);
                }
                _ => 1,
            };
        };
        self.modes.pop();
        if self.tokens.pop_if(|last| last.kind == Kind::Open(b'"')).is_some() {
            self.push(Kind::String, end - start);
            self.at += closing;
        } else {
            self.push(Kind::Text, end - start);
            self.push(Kind::Close(b'"'), closing);
        }
    }
}

/// A line without what may stand around a heredoc's closing marker.
fn bare(line: &str, treatment: Comments) -> &str {
    line.trim_matches(|edge: char| edge.is_whitespace() || (treatment == Comments::Read && matches!(edge, '#' | '/')))
}
