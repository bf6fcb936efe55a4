//! Numeric functions, and IPv4 arithmetic.

use std::net::Ipv4Addr;

use super::{Outcome, Stuck, all, integer, items, natural, number, text};
use crate::eval::Value;

/// Terraform's own limit on `range`.
const MOST_STEPS: usize = 1024;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome {
    Ok(Value::number(match (name, arguments) {
        ("abs", [value]) => number(value)?.abs(),
        ("ceil", [value]) => number(value)?.ceil(),
        ("floor", [value]) => number(value)?.floor(),
        ("signum", [value]) => integer(value)?.signum() as f64,
        ("pow", [base, power]) => number(base)?.powf(number(power)?),
        ("log", [value, base]) => number(value)?.ln() / number(base)?.ln(),
        ("min", _) => all(arguments, number)?.into_iter().reduce(f64::min).ok_or(Stuck::Invalid)?,
        ("max", _) => all(arguments, number)?.into_iter().reduce(f64::max).ok_or(Stuck::Invalid)?,
        ("sum", [list]) => all(items(list)?, number)?.into_iter().reduce(|a, b| a + b).ok_or(Stuck::Invalid)?,
        ("parseint", [digits, base]) if (2..=36).contains(&natural(base)?) && text(digits)?.len() < 24 => {
            i128::from_str_radix(&text(digits)?, natural(base)? as u32).map_err(|_| Stuck::Invalid)? as f64
        }
        ("range", _) => return range(&all(arguments, number)?),
        ("cidrsubnet" | "cidrsubnets" | "cidrhost" | "cidrnetmask", [prefix, rest @ ..]) => {
            return network(name, &text(prefix)?, &all(rest, integer)?);
        }
        _ => return Err(Stuck::Unknown),
    }))
}

fn range(bounds: &[f64]) -> Outcome {
    let (start, end, step) = match *bounds {
        [end] => (0.0, end, end.signum()),
        [start, end] => (start, end, (end - start).signum()),
        [start, end, step] => (start, end, step),
        _ => return Err(Stuck::Invalid),
    };
    let count = ((end - start) / step).ceil();
    if !(0.0..=MOST_STEPS as f64).contains(&count) {
        return Err(Stuck::Invalid);
    }
    Ok(Value::list((0..count as usize).map(|index| Value::number(start + index as f64 * step))))
}

fn network(name: &str, prefix: &str, numbers: &[i64]) -> Outcome {
    let (address, length) = prefix.split_once('/').ok_or(Stuck::Invalid)?;
    let address: Ipv4Addr = address.parse().map_err(|_| Stuck::Unknown)?;
    let free = 32 - length.parse::<u8>().ok().filter(|length| *length <= 32).map(i64::from).ok_or(Stuck::Invalid)?;
    let base = i64::from(address.to_bits()) >> free << free;
    let dotted = |bits: i64| Ipv4Addr::from_bits(bits as u32).to_string();
    Ok(Value::string(match (name, numbers) {
        ("cidrsubnets", _) => {
            let mut next: i64 = 0;
            let subnet = |&bits: &i64| {
                let size = 1 << (free - Some(bits).filter(|bits| (1..=free).contains(bits)).ok_or(Stuck::Invalid)?);
                let start = (next + size - 1) / size * size;
                next = start + size;
                let text = format!("{}/{}", dotted(base + start), 32 - free + bits);
                if next <= 1 << free { Ok(Value::string(text)) } else { Err(Stuck::Invalid) }
            };
            return Ok(Value::list(all(numbers, subnet)?));
        }
        ("cidrnetmask", []) => dotted(-1 << free),
        ("cidrhost", &[host]) if (-1 << free..1 << free).contains(&host) => dotted(base + host.rem_euclid(1 << free)),
        ("cidrsubnet", &[bits, net]) if (0..=free).contains(&bits) && (0..1 << bits).contains(&net) => {
            format!("{}/{}", dotted(base + (net << (free - bits))), 32 - free + bits)
        }
        _ => return Err(Stuck::Invalid),
    }))
}
