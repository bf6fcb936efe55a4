//! Version numbers, and Terraform's constraints on them.

use std::fmt;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u16, pub u16, pub u16);

impl Version {
    /// Reads `3.62.1`, `v3.62` or `4.0.0-beta1`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::with_parts(text).map(|(version, _)| version)
    }

    fn with_parts(text: &str) -> Option<(Self, usize)> {
        let text = text.trim();
        let numbers = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next()?.split('.');
        let numbers: Vec<u16> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let number = |index| numbers.get(index).copied().unwrap_or(0);
        (numbers.len() <= 3).then(|| (Self(number(0), number(1), number(2)), numbers.len()))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Operator {
    Exactly,
    Not,
    Above,
    AtLeast,
    Below,
    AtMost,
    /// `~>`, with the number of parts written.
    Pessimistic(usize),
}

/// Conditions that a version must all meet, such as `>= 3.47, < 3.93`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Constraint(Vec<(Operator, Version)>);

impl Constraint {
    pub fn parse(text: &str) -> Option<Self> {
        let term = |term: &str| {
            let number = term.trim_start_matches(['~', '>', '<', '=', '!', ' ']);
            let (version, parts) = Version::with_parts(number)?;
            let operator = match term[..term.len() - number.len()].trim() {
                "" | "=" => Operator::Exactly,
                "!=" => Operator::Not,
                ">" => Operator::Above,
                ">=" => Operator::AtLeast,
                "<" => Operator::Below,
                "<=" => Operator::AtMost,
                "~>" => Operator::Pessimistic(parts),
                _ => return None,
            };
            Some((operator, version))
        };
        text.split(',').map(term).collect::<Option<_>>().map(Self)
    }

    pub fn allows(&self, version: Version) -> bool {
        self.0.iter().all(|&(operator, bound)| match operator {
            Operator::Exactly => version == bound,
            Operator::Not => version != bound,
            Operator::Above => version > bound,
            Operator::AtLeast => version >= bound,
            Operator::Below => version < bound,
            Operator::AtMost => version <= bound,
            Operator::Pessimistic(parts) => {
                version >= bound && version.0 == bound.0 && (parts < 3 || version.1 == bound.1)
            }
        })
    }

    /// The versions that it names.
    pub fn bounds(&self) -> impl Iterator<Item = Version> {
        self.0.iter().map(|&(_, version)| version)
    }

    /// No version below this one is allowed.
    pub fn floor(&self) -> Version {
        let lower = self
            .0
            .iter()
            .filter(|(operator, _)| !matches!(operator, Operator::Not | Operator::Below | Operator::AtMost));
        lower.map(|&(_, version)| version).max().unwrap_or_default()
    }

    /// Whether it allows one version alone.
    pub fn is_exact(&self) -> bool {
        matches!(self.0[..], [(Operator::Exactly, _)])
    }
}
