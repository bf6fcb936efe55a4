//! azurerm's releases, and sets of them.

use crate::config::Version;

/// Versions from the first of each pair up to, and not including, the second.
///
/// 3.117 was made beside 4.9 and has its fixes, which 4.0 to 4.8 lack, so one range is not always enough.
#[derive(Debug, Clone, Copy)]
pub struct Versions(pub &'static [(Version, Version)]);

impl Versions {
    pub fn has(self, version: Version) -> bool {
        self.0.iter().any(|&(from, until)| from <= version && version < until)
    }
}

pub const fn v(major: u16, minor: u16) -> Version {
    Version(major, minor, 0)
}

pub const END: Version = v(u16::MAX, 0);
pub const ALL: Versions = Versions(&[(v(0, 0), END)]);
pub const NONE: Versions = Versions(&[]);

/// `versions!((1, 4)..(3, 93))`: ranges of major and minor numbers, with either end left out at will.
macro_rules! versions {
    ($($(($a:literal, $b:literal))?..$(($c:literal, $d:literal))?),+) => {{
        use $crate::azure::facts::releases::{END, Versions, v};
        Versions(const { &[$(([$(v($a, $b),)? v(0, 0)][0], [$(v($c, $d),)? END][0])),+] })
    }};
}
pub(crate) use versions;

/// The last minor release of each major one.
const LAST_MINORS: [(u16, u16); 5] = [(1, 44), (2, 99), (3, 117), (4, 81), (5, 2)];

/// The last patch of each minor release that had any.
#[rustfmt::skip]
const PATCHES: &[(u16, u16, u16)] = &[
    (1, 0, 1), (1, 1, 2), (1, 3, 3), (1, 22, 1), (1, 27, 1), (1, 30, 1), (1, 32, 1), (1, 33, 1), (1, 36, 1),
    (2, 31, 1), (2, 45, 1), (2, 46, 1), (2, 62, 1), (2, 79, 1), (2, 88, 1), (2, 93, 1), (3, 0, 2), (3, 15, 1),
    (3, 19, 1), (3, 21, 1), (3, 29, 1), (3, 39, 1), (3, 44, 1), (3, 62, 1), (3, 97, 1), (3, 103, 1), (3, 104, 2),
    (3, 106, 1), (3, 117, 1), (4, 0, 1), (4, 21, 1), (4, 38, 1), (4, 45, 1), (4, 62, 1), (5, 0, 1),
];

/// The releases at which some rule's verdict changes.
#[rustfmt::skip]
pub const MILESTONES: &[Version] = &[
    v(1, 3), v(1, 4), v(1, 17), v(1, 32), v(1, 40), v(2, 0), v(2, 34), v(2, 37), v(2, 45), v(2, 75), v(3, 0), v(3, 24), v(3, 40),
    v(3, 46), v(3, 85), v(3, 93), v(3, 104), v(3, 113), v(3, 117), v(4, 0), v(4, 9), v(4, 15), v(4, 20), v(4, 47), v(4, 49),
    v(4, 81), v(5, 0), v(5, 2),
];

/// The newest patch of every minor release, oldest first.
pub fn releases() -> impl Iterator<Item = Version> {
    let patch = |major, minor| PATCHES.iter().find(|it| (it.0, it.1) == (major, minor)).map_or(0, |it| it.2);
    LAST_MINORS
        .into_iter()
        .flat_map(move |(major, last)| (0..=last).map(move |minor| Version(major, minor, patch(major, minor))))
}
