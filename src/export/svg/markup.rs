//! Writes SVG. Only text that is part of the program gets in unescaped.

use std::fmt::Write;

use crate::diagram::Rect;
use crate::export::text::visible;

#[derive(Default)]
pub struct Markup(String);

impl Markup {
    pub fn raw(&mut self, markup: &'static str) -> &mut Self {
        self.0.push_str(markup);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'&' | b'<' | b'>' | b'"')) {
            self.0.push_str(text);
            return self;
        }
        for c in visible(text).chars() {
            match c {
                '&' => self.0.push_str("&amp;"),
                '<' => self.0.push_str("&lt;"),
                '>' => self.0.push_str("&gt;"),
                '"' => self.0.push_str("&quot;"),
                // XML has no way to write these two.
                '\u{fffe}' | '\u{ffff}' => self.0.push(char::REPLACEMENT_CHARACTER),
                _ => self.0.push(c),
            }
        }
        self
    }

    pub fn attr(&mut self, name: &'static str, value: &str) -> &mut Self {
        self.raw(" ").raw(name).raw("=\"").text(value).raw("\"")
    }

    pub fn number(&mut self, name: &'static str, value: i32) -> &mut Self {
        _ = write!(self.0, " {name}=\"{value}\"");
        self
    }

    /// Begins a rectangle, leaving its tag open.
    pub fn rect(&mut self, rect: Rect, radius: i32, fill: &str) -> &mut Self {
        self.raw("<rect").number("x", rect.x).number("y", rect.y).number("width", rect.width);
        self.number("height", rect.height).number("rx", radius).attr("fill", fill)
    }

    /// Begins a path, leaving its tag open.
    pub fn path(&mut self, data: &Data, fill: &str, stroke: &str) -> &mut Self {
        self.raw("<path d=\"").0.push_str(str::from_utf8(&data.0).unwrap_or_default());
        self.raw("\"").attr("fill", fill).attr("stroke", stroke)
    }

    /// Begins a path whose data is fixed.
    pub fn shape(&mut self, data: &'static str, fill: &str, stroke: &str) -> &mut Self {
        self.raw("<path d=\"").raw(data).raw("\"").attr("fill", fill).attr("stroke", stroke)
    }

    /// A whole line of text. `style` holds further attributes.
    pub fn label(&mut self, x: i32, y: i32, fill: &str, style: &'static str, text: &str) -> &mut Self {
        self.raw("<text").number("x", x).number("y", y).attr("fill", fill).raw(style).raw(">").text(text).raw("</text>")
    }

    pub fn moved(&mut self, x: i32, y: i32, scale: i32) -> &mut Self {
        _ = write!(self.0, " transform=\"translate({x} {y})");
        if scale != 1 {
            _ = write!(self.0, " scale({scale})");
        }
        self.raw("\"")
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// The data of a path. It holds only letters and numbers, so it needs no escaping.
#[derive(Default)]
pub struct Data(Vec<u8>);

impl Data {
    /// This is the hottest loop of a large picture, so it avoids `fmt`.
    pub fn add(&mut self, command: u8, numbers: &[i32]) {
        let mut buffer = [0; 80];
        let mut at = buffer.len();
        for &number in numbers.iter().rev() {
            let mut rest = number.unsigned_abs();
            loop {
                at -= 1;
                buffer[at] = b'0' + (rest % 10) as u8;
                rest /= 10;
                if rest == 0 {
                    break;
                }
            }
            at -= 1;
            buffer[at] = if number < 0 { b'-' } else { b' ' };
        }
        at -= usize::from(buffer.get(at) != Some(&b' '));
        buffer[at] = command;
        self.0.extend_from_slice(&buffer[at..]);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// About how wide a text is at a font size. No font can be measured here, so this errs wide.
pub fn width(text: &str, size: i32) -> i32 {
    text.chars().map(advance).sum::<i32>() * size / 100
}

/// A text with as much of its middle left out as it takes to fit.
pub fn fit(text: &str, size: i32, room: i32) -> String {
    if width(text, size) <= room {
        return text.to_owned();
    }
    let within = |mut room: i32| {
        move |&c: &char| {
            room -= advance(c);
            room >= 0
        }
    };
    let half = (room * 100 / size - advance('…')) / 2;
    let tail: Vec<char> = text.chars().rev().take_while(within(half)).collect();
    text.chars().take_while(within(half)).chain(['…']).chain(tail.into_iter().rev()).collect()
}

/// In hundredths of the font size.
fn advance(c: char) -> i32 {
    match c {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ' ' => 29,
        'f' | 'r' | 't' | '/' => 39,
        '_' | '-' => 49,
        'm' | 'w' | 'M' | 'W' => 90,
        'A'..='Z' => 71,
        '\0'..='\u{24f}' => 61,
        _ => 100,
    }
}
