//! Values, known or not.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::InstanceId;
use crate::config::NodeId;
use crate::sorting::{Arrange, gather};
use crate::syntax::Name;

/// A value larger or deeper than this is unknown, so that nothing that walks one can be made to run away.
pub(super) const MOST_SIZE: usize = 1 << 21;
const MOST_DEPTH: u8 = 100;

pub type Fields = BTreeMap<Rc<str>, Value>;

/// Equality is of structure. [`Value::compare`] answers whether two values are the same.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    /// A string with holes: strings and symbols, no two strings in a row.
    Template(Rc<Measured<Vec<Value>>>),
    List(Rc<Measured<Vec<Value>>>),
    /// Sorted, without repeats.
    Set(Rc<Measured<Vec<Value>>>),
    Map(Rc<Measured<Fields>>),
    /// One instance of a resource or a module, whose attributes are evaluated on demand.
    Instance(InstanceId),
    Symbol(Rc<Measured<Term>>),
    /// Terraform would raise an error here.
    Invalid,
}

/// What a symbol stands for.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// An attribute that the provider computes.
    Attribute(InstanceId, Name),
    /// An unset variable, an undeclared name or a module out of view, in one module instance.
    Input(Option<InstanceId>, NodeId),
    /// An attribute or element of a symbol.
    Get(Value, Value),
    /// A pure function or an operator.
    Apply(Name, Vec<Value>),
    /// A collection of unknown size, by its typical element. `of` tells one such collection from another.
    Many { key: Value, item: Value, of: Value },
    /// Equal to nothing but its own copies.
    Fresh(u64),
}

/// Never NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Number(pub f64);

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0 + 0.0).to_bits().hash(state);
    }
}

/// What is true of a value and everything in it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Measure {
    pub size: usize,
    depth: u8,
    open: bool,
    late: bool,
    pub invalid: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Measured<T> {
    measure: Measure,
    content: T,
}

impl<T> Deref for Measured<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.content
    }
}

impl Measure {
    fn of<'v>(parts: impl IntoIterator<Item = &'v Value>) -> Self {
        parts.into_iter().map(Value::measure).fold(Self { size: 1, ..Self::default() }, |all, part| Self {
            size: all.size.saturating_add(part.size),
            depth: all.depth.max(part.depth + 1),
            open: all.open || part.open,
            late: all.late || part.late,
            invalid: all.invalid || part.invalid,
        })
    }

    fn wrap<T>(self, content: T, variant: fn(Rc<Measured<T>>) -> Value) -> Value {
        if self.size > MOST_SIZE || self.depth > MOST_DEPTH {
            Value::unknown()
        } else {
            variant(Rc::new(Measured { measure: self, content }))
        }
    }
}

impl Value {
    pub fn unknown() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self::symbol(Term::Fresh(NEXT.fetch_add(1, Ordering::Relaxed)))
    }

    pub(super) fn symbol(term: Term) -> Self {
        let measure = match &term {
            Term::Get(base, key) => Measure::of([base, key]),
            Term::Apply(_, arguments) => Measure::of(arguments),
            Term::Many { key, item, of } => Measure::of([key, item, of]),
            _ => Measure::of([]),
        };
        // A failure under an unknown may never be reached, and must not make two such unknowns equal.
        if measure.invalid {
            return Self::unknown();
        }
        Measure { open: true, ..measure }.wrap(term, Self::Symbol)
    }

    /// An attribute that a managed resource has only once it is created.
    pub(super) fn computed(instance: InstanceId, name: &str, late: bool) -> Self {
        Measure { open: true, late, ..Measure::of([]) }.wrap(Term::Attribute(instance, name.into()), Self::Symbol)
    }

    pub(super) fn apply(name: &str, arguments: Vec<Self>) -> Self {
        Self::symbol(Term::Apply(name.into(), arguments))
    }

    /// Terraform's numbers are exact to far more digits than ours, so one that fills ours is unknown.
    pub(super) fn number(number: f64) -> Self {
        let exact = if number.fract() == 0.0 {
            number.abs() < 9e15
        } else {
            number.is_finite() && number.to_string().len() < 16
        };
        if exact { Self::Number(Number(number + 0.0)) } else { Self::unknown() }
    }

    pub fn string(text: impl AsRef<str>) -> Self {
        if text.as_ref().len() > MOST_SIZE { Self::unknown() } else { Self::String(text.as_ref().into()) }
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let items: Vec<Self> = items.into_iter().collect();
        Measure::of(&items).wrap(items, Self::List)
    }

    pub(super) fn set(items: impl IntoIterator<Item = Self>) -> Self {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut items: Vec<Self> = items.into_iter().filter(|item| seen.insert(item.clone())).collect();
        let number = |item: &Self| if let Self::Number(Number(number)) = item { *number } else { 0.0 };
        if items.iter().any(|item| item.items().is_some() || item.fields().is_some()) {
            items.arrange_by_key(super::unify::order_key);
        } else {
            items.arrange_by(|a, b| {
                let rank = |item| (Self::is_null(item), Self::as_str(item), Self::as_bool(item));
                rank(a).cmp(&rank(b)).then(number(a).total_cmp(&number(b)))
            });
        }
        Measure::of(&items).wrap(items, Self::Set)
    }

    pub(super) fn map(fields: impl IntoIterator<Item = (Rc<str>, Self)>) -> Self {
        let fields: Fields = gather(fields);
        let measure = Measure::of(fields.values());
        let keys: usize = fields.keys().map(|key| key.len()).sum();
        Measure { size: measure.size.saturating_add(keys), ..measure }.wrap(fields, Self::Map)
    }

    /// Joins values as a template does.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut pieces = Vec::new();
        let mut text = String::new();
        let mut size = 0;
        for part in parts {
            size += part.measure().size;
            if size > MOST_SIZE {
                return Self::unknown();
            }
            for piece in part.pieces() {
                match (piece, piece.to_text()) {
                    (_, Some(known)) => text.push_str(&known),
                    (Self::Symbol(_), _) => {
                        pieces.extend((!text.is_empty()).then(|| Self::string(std::mem::take(&mut text))));
                        pieces.push(piece.clone());
                    }
                    _ => return Self::Invalid,
                }
            }
        }
        if pieces.is_empty() || !text.is_empty() {
            pieces.push(Self::string(text));
        }
        if pieces.len() == 1 { pieces.remove(0) } else { Measure::of(&pieces).wrap(pieces, Self::Template) }
    }

    pub(super) fn measure(&self) -> Measure {
        match self {
            Self::Template(parts) | Self::List(parts) | Self::Set(parts) => parts.measure,
            Self::Map(fields) => fields.measure,
            Self::Symbol(term) => term.measure,
            Self::String(text) => Measure { size: text.len() + 1, ..Measure::default() },
            _ => Measure {
                size: 1,
                open: matches!(self, Self::Instance(_)),
                invalid: matches!(self, Self::Invalid),
                ..Measure::default()
            },
        }
    }

    /// Whether nothing in it is a symbol or an error.
    pub fn is_known(&self) -> bool {
        !self.measure().open && !self.measure().invalid
    }

    /// Whether part of it is known only after a managed resource is created.
    pub fn is_late(&self) -> bool {
        self.measure().late
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// As Terraform converts it, so `"true"` counts.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            Self::String(text) => text.parse().ok().or(matches!(&**text, "0" | "1").then(|| &**text == "1")),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(Number(number)) => Some(*number),
            Self::String(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    /// A known string, number or boolean as a string.
    pub fn to_text(&self) -> Option<Rc<str>> {
        match self {
            Self::String(text) => Some(Rc::clone(text)),
            Self::Number(Number(number)) => Some(number.to_string().into()),
            Self::Bool(value) => Some(value.to_string().into()),
            _ => None,
        }
    }

    pub fn term(&self) -> Option<&Term> {
        if let Self::Symbol(term) = self { Some(term) } else { None }
    }

    /// A template's pieces; any other value is its own single piece.
    pub fn pieces(&self) -> &[Self] {
        if let Self::Template(pieces) = self { pieces } else { std::slice::from_ref(self) }
    }

    /// The elements of a list or a set of known length.
    pub fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) | Self::Set(items) = self { Some(items) } else { None }
    }

    pub fn fields(&self) -> Option<&Fields> {
        if let Self::Map(fields) = self { Some(fields) } else { None }
    }

    /// The instance and attribute that a symbol was read from, however deep in the attribute it lies.
    pub fn attribute(&self) -> Option<(InstanceId, &str)> {
        match self.term()? {
            Term::Attribute(instance, name) => Some((*instance, name)),
            Term::Get(base, _) => base.attribute(),
            _ => None,
        }
    }

    /// The last attribute name by which a symbol was read.
    pub fn last_name(&self) -> Option<&str> {
        match self.term()? {
            Term::Attribute(_, name) => Some(name),
            Term::Get(_, key) => key.as_str(),
            _ => None,
        }
    }

    /// Calls `visit` on this value and on all within it, symbols' arguments included.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        let mut walk = |part: &Self| part.walk(visit);
        match (self, self.term()) {
            (Self::Template(parts) | Self::List(parts) | Self::Set(parts), _) => parts.iter().for_each(walk),
            (Self::Map(fields), _) => fields.values().for_each(walk),
            (_, Some(Term::Get(base, _) | Term::Many { item: base, .. })) => walk(base),
            (_, Some(Term::Apply(_, arguments))) => arguments.iter().for_each(walk),
            _ => {}
        }
    }
}
