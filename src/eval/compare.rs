//! Whether two values are the same: yes, no, or it cannot be told.

use super::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Same,
    Different,
    Unknown,
}

impl Value {
    /// Compares values as arguments: `"1"` is `1`.
    pub fn compare(&self, other: &Self) -> Likeness {
        if self.measure().invalid || other.measure().invalid {
            return Likeness::Unknown;
        }
        if self == other {
            return Likeness::Same;
        }
        let differ = match (self, other) {
            (Self::Null, value) | (value, Self::Null) => value.term().is_none() || value.is_id(),
            (Self::Template(_), _) | (_, Self::Template(_)) => edges_differ(self.pieces(), other.pieces()),
            (Self::String(text), id) | (id, Self::String(text)) if id.is_id() => text.is_empty(),
            (Self::Symbol(_) | Self::Instance(_), _) | (_, Self::Symbol(_) | Self::Instance(_)) => false,
            _ if self.to_text().is_some() && self.to_text() == other.to_text() => return Likeness::Same,
            (Self::List(a), Self::List(b)) if a.len() != b.len() => true,
            (Self::Map(a), Self::Map(b)) if !a.keys().eq(b.keys()) => true,
            _ => self.is_known() && other.is_known(),
        };
        if differ { Likeness::Different } else { Likeness::Unknown }
    }

    /// A resource's `id`, which is never null or empty.
    pub(super) fn is_id(&self) -> bool {
        matches!(self.term(), Some(super::Term::Attribute(_, name)) if name == "id")
    }

    /// With its known text in lower case, for names that Azure does not tell apart by case.
    #[must_use]
    pub fn folded(&self) -> Self {
        let upper =
            |piece: &Self| piece.as_str().is_some_and(|text| text.bytes().any(|byte| byte.is_ascii_uppercase()));
        let lowered = |piece: &Self| matches!(piece.term(), Some(super::Term::Apply(name, _)) if name == "lower" || name == "upper");
        if !self.pieces().iter().any(|piece| upper(piece) || lowered(piece)) {
            return self.clone();
        }
        Self::concat(self.pieces().iter().map(|piece| match (piece.as_str(), piece.term()) {
            (Some(text), _) => Self::string(text.to_ascii_lowercase()),
            (_, Some(super::Term::Apply(_, arguments))) if lowered(piece) && arguments.len() == 1 => {
                arguments[0].clone()
            }
            _ => piece.clone(),
        }))
    }
}

/// Whether two strings with holes differ, whatever fills the holes.
fn edges_differ(mut a: &[Value], mut b: &[Value]) -> bool {
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (rest_a, rest_b);
    }
    while let ([rest_a @ .., x], [rest_b @ .., y]) = (a, b)
        && x == y
    {
        (a, b) = (rest_a, rest_b);
    }
    fn text(piece: Option<&Value>) -> &str {
        piece.and_then(Value::as_str).unwrap_or_default()
    }
    let least = |pieces: &[Value]| pieces.iter().map(|piece| text(Some(piece)).len()).sum::<usize>();
    let closed = |pieces: &[Value]| pieces.iter().all(|piece| piece.as_str().is_some());
    text(a.first()).bytes().zip(text(b.first()).bytes()).any(|(x, y)| x != y)
        || text(a.last()).bytes().rev().zip(text(b.last()).bytes().rev()).any(|(x, y)| x != y)
        || closed(a) && least(a) < least(b)
        || closed(b) && least(b) < least(a)
}
