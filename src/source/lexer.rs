//! Just enough of HCL's tokens to tell code from strings and comments, and to count brackets.
//!
//! It never fails: a string ends at its line's end, and a stray bracket is passed over.

use std::ops::Range;

use memchr::{memchr, memmem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    /// `{`, `[` or `(`.
    Open(u8),
    Close(u8),
    Newline,
    Comment,
    /// An identifier or a number.
    Word,
    /// Part of a quoted string, from a quote or a `}` to the next quote or `${`.
    Text,
    Heredoc,
    /// `...` or `…`.
    Dots,
    /// A no-break space, a byte-order mark or the like, which HCL refuses.
    OddSpace,
    /// A lone `=`.
    Assign,
    /// The first byte of anything else.
    Symbol(u8),
}

/// Open interpolations, by the kind of quote that will end their string.
const PLAIN: u8 = b'$';
const CURLY: u8 = b'%';

/// Searches that may run to the end of the text in vain, before unclosed openers are not searched for.
const FAILED_SEARCHES: u8 = 16;

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    open: Vec<u8>,
    failed_searches: u8,
}

/// Whether a character looks like nothing, or like a space.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, open: Vec::new(), failed_searches: 0 }
    }

    /// Goes on from another offset, with nothing open.
    pub fn restart(&mut self, at: usize) {
        self.at = at;
        self.open.clear();
    }

    /// Brackets and interpolations open after the last token.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The end of a `/* */` comment that starts here, if it has one.
    pub fn block_comment(&mut self, start: usize) -> Option<usize> {
        self.search(|text| memmem::find(&text.as_bytes()[start + 2..], b"*/").map(|at| start + at + 4))
    }

    fn search(&mut self, find: impl FnOnce(&str) -> Option<usize>) -> Option<usize> {
        if self.failed_searches == FAILED_SEARCHES {
            return None;
        }
        let found = find(self.text);
        self.failed_searches += u8::from(found.is_none());
        found
    }

    fn heredoc(&mut self, start: usize) -> Option<usize> {
        let rest = &self.text[start + 2..];
        let rest = rest.strip_prefix('-').unwrap_or(rest);
        let (name, rest) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
        if name.is_empty() || !rest.trim_start_matches(|c| c != '\n' && is_blank(c)).starts_with('\n') {
            return None;
        }
        let quoted = self.text[super::line_around(self.text, start).start..].trim_start().starts_with('>');
        let mut at = self.text.len() - rest.len();
        self.search(|_| {
            rest.split_inclusive('\n').find_map(|line| {
                at += line.len();
                let end = at - line.len() + line.trim_end_matches(is_blank).len();
                (line.trim_matches(|c| is_blank(c) || quoted && c == '>') == name).then_some(end)
            })
        })
    }

    fn string(&mut self, quote: u8) -> Token {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            let next = bytes.get(self.at + 1).copied();
            self.at += match byte {
                b'\n' => break,
                b'"' => return self.take(1, Token::Text),
                b'\\' if matches!(next, Some(b'"' | b'\\')) => 2,
                b'$' | b'%' if next == Some(byte) && bytes.get(self.at + 2) == Some(&b'{') => 3,
                b'$' | b'%' if next == Some(b'{') => {
                    self.open.push(quote);
                    return self.take(2, Token::Text);
                }
                0xE2 if quote == CURLY && self.text[self.at..].starts_with(['“', '”']) => {
                    return self.take(3, Token::Text);
                }
                _ => 1,
            };
        }
        Token::Text
    }

    /// A `}` also ends any list or call that was left open inside it.
    fn brace(&mut self) -> Token {
        self.at += 1;
        while let Some(open) = self.open.pop() {
            match open {
                b'{' => return Token::Close(b'}'),
                PLAIN | CURLY => return self.string(open),
                _ => {}
            }
        }
        Token::Symbol(b'}')
    }

    fn take(&mut self, length: usize, token: Token) -> Token {
        self.at += length;
        token
    }

    fn wide(&mut self) -> Token {
        let c = self.text[self.at..].chars().next().unwrap_or_default();
        self.at += c.len_utf8();
        match c {
            '…' => Token::Dots,
            '“' | '”' => self.string(CURLY),
            _ if is_blank(c) => Token::OddSpace,
            _ => Token::Word,
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Token, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let bytes = self.text.as_bytes();
        while matches!(bytes.get(self.at)?, b' ' | b'\t' | b'\r') {
            self.at += 1;
        }
        let start = self.at;
        let rest = &bytes[start..];
        let token = match *rest {
            [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', ..] => {
                let end = rest.iter().position(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b'-'));
                self.take(end.unwrap_or(rest.len()), Token::Word)
            }
            [b'\n', ..] => self.take(1, Token::Newline),
            [b'"', ..] => {
                self.at += 1;
                self.string(PLAIN)
            }
            [open @ (b'{' | b'[' | b'('), ..] => {
                self.open.push(open);
                self.take(1, Token::Open(open))
            }
            [b'}', ..] => self.brace(),
            [close @ (b']' | b')'), ..] if self.open.last() == Some(if close == b']' { &b'[' } else { &b'(' }) => {
                self.open.pop();
                self.take(1, Token::Close(close))
            }
            [b'#', ..] | [b'/', b'/', ..] => {
                let line = &rest[..memchr(b'\n', rest).unwrap_or(rest.len())];
                self.take(line.strip_suffix(b"\r").unwrap_or(line).len(), Token::Comment)
            }
            [b'/', b'*', ..] => match self.block_comment(start) {
                Some(end) => self.take(end - start, Token::Comment),
                None => self.take(2, Token::Symbol(b'/')),
            },
            [b'<', b'<', ..] => match self.heredoc(start) {
                Some(end) => self.take(end - start, Token::Heredoc),
                None => self.take(2, Token::Symbol(b'<')),
            },
            [b'.', b'.', b'.', ..] => self.take(rest.iter().take_while(|&&byte| byte == b'.').count(), Token::Dots),
            [first @ (b'=' | b'!' | b'<' | b'>'), b'=', ..] | [first @ b'=', b'>', ..] => {
                self.take(2, Token::Symbol(first))
            }
            [b'=', ..] => self.take(1, Token::Assign),
            [0x80..=0xFF, ..] => self.wide(),
            _ => self.take(1, Token::Symbol(rest[0])),
        };
        Some((token, start..self.at))
    }
}
