//! Graphs and findings written by hand or generated, without the engine.

use std::collections::HashMap;

use unknot::diagram::{Diagram, Drawer, View, enclosing_modules};
use unknot::report::{Edge, EdgeKind, Finding, Graph, Link, LinkKind, Module, Node, NodeKind, Place, Severity};

#[derive(Default, Clone)]
pub struct Sketch {
    pub graph: Graph,
    pub findings: Vec<Finding>,
    numbers: HashMap<String, u32>,
}

impl Sketch {
    /// Each line is a chain such as `a.x -> b.y -> c.z`, in which each waits for the next.
    pub fn parse(text: &str) -> Self {
        let mut sketch = Self::default();
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let chain: Vec<_> = line.split(" -> ").collect();
            sketch.node(chain[0]);
            chain.windows(2).for_each(|pair| sketch.edge(pair[0], pair[1]));
        }
        sketch
    }

    pub fn node(&mut self, address: &str) -> u32 {
        if let Some(&number) = self.numbers.get(address) {
            return number;
        }
        let mut module = None;
        let mut rest = address;
        for outer in enclosing_modules(address) {
            let modules = &mut self.graph.modules;
            module = Some(*self.numbers.entry(outer.to_owned()).or_insert_with(|| {
                let name = outer.rsplit('.').next().unwrap().to_owned();
                modules.push(Module {
                    address: outer.to_owned(),
                    name,
                    parent: module,
                    instances: Some(1),
                    place: Place::default(),
                });
                modules.len() as u32 - 1
            }));
            rest = &address[outer.len() + 1..];
        }
        let (kind, rest) = rest.strip_prefix("data.").map_or((NodeKind::Resource, rest), |rest| (NodeKind::Data, rest));
        let (type_name, name) = rest.split_once('.').unwrap_or(("thing", rest));
        let (type_name, name) = (type_name.to_owned(), name.to_owned());
        self.graph.nodes.push(Node {
            address: address.to_owned(),
            kind,
            type_name,
            name,
            module,
            instances: Some(1),
            place: Place::default(),
        });
        self.numbers.insert(address.to_owned(), self.graph.nodes.len() as u32 - 1);
        self.graph.nodes.len() as u32 - 1
    }

    pub fn edge(&mut self, from: &str, to: &str) {
        let (from, to) = (self.node(from), self.node(to));
        self.graph.edges.push(Edge { from, to, kind: EdgeKind::Reference });
    }

    pub fn finding(&mut self, severity: Severity, links: &[(&str, &str, LinkKind)]) {
        for &(from, to, _) in links.iter().filter(|link| link.2 != LinkKind::Written) {
            let (from, to) = (self.node(from), self.node(to));
            self.graph.edges.push(Edge { from, to, kind: EdgeKind::Hidden });
        }
        self.findings.push(Finding {
            rule: "rule".to_owned(),
            severity,
            message: String::new(),
            addresses: vec![links[0].0.to_owned(), links[0].1.to_owned()],
            evidence: Vec::new(),
            story: Vec::new(),
            assumptions: Vec::new(),
            advice: Vec::new(),
            fixes: Vec::new(),
            links: links
                .iter()
                .map(|&(from, to, kind)| Link { from: from.to_owned(), to: to.to_owned(), kind })
                .collect(),
        });
    }

    pub fn draw(&self, view: &View) -> Diagram {
        Drawer::default().draw(&self.graph, &self.findings, view)
    }
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// A vault and its endpoint in a loop, and a secret that races the endpoint.
pub fn knot() -> Sketch {
    let mut sketch = Sketch::parse(
        "azurerm_subnet.main -> azurerm_virtual_network.main -> azurerm_resource_group.main
         azurerm_key_vault.main -> azurerm_resource_group.main
         azurerm_key_vault.main -> data.azurerm_client_config.current
         azurerm_private_endpoint.vault -> azurerm_key_vault.main
         azurerm_private_endpoint.vault -> azurerm_subnet.main
         azurerm_private_endpoint.vault -> azurerm_resource_group.main
         azurerm_private_endpoint.vault -> azurerm_private_dns_zone.vault -> azurerm_resource_group.main
         azurerm_key_vault_secret.db -> azurerm_key_vault.main",
    );
    let (vault, endpoint) = ("azurerm_key_vault.main", "azurerm_private_endpoint.vault");
    sketch.finding(Severity::Warning, &[(endpoint, vault, LinkKind::Written), (vault, endpoint, LinkKind::Loop)]);
    sketch.finding(Severity::Warning, &[("azurerm_key_vault_secret.db", endpoint, LinkKind::Missing)]);
    sketch
}

/// Small workloads that hang from a few hubs. Some have a race, and in a flat estate some use another's identity.
pub fn estate(resources: usize, modular: bool, seed: u64) -> Sketch {
    let (network, zone) = ("azurerm_virtual_network.hub", "azurerm_private_dns_zone.hub");
    let link = "azurerm_private_dns_zone_virtual_network_link.hub";
    let mut sketch = Sketch::parse(&format!(
        "{link} -> {network} -> azurerm_resource_group.hub\n{link} -> {zone} -> azurerm_resource_group.hub"
    ));
    let mut random = Random(seed);
    let at = |index: usize, kind: &str| {
        if modular { format!("module.app{index}.{kind}.this") } else { format!("{kind}.app{index}") }
    };
    for index in 0.. {
        if sketch.graph.nodes.len() >= resources {
            break;
        }
        let [client, group, subnet, vault, endpoint, role, identity] = [
            "data.azurerm_client_config",
            "azurerm_resource_group",
            "azurerm_subnet",
            "azurerm_key_vault",
            "azurerm_private_endpoint",
            "azurerm_role_assignment",
            "azurerm_user_assigned_identity",
        ]
        .map(|kind| at(index, kind));
        let pairs = [
            (&vault, &client),
            (&vault, &group),
            (&endpoint, &subnet),
            (&endpoint, &vault),
            (&endpoint, &group),
            (&role, &vault),
            (&identity, &group),
        ];
        pairs.into_iter().for_each(|(from, to)| sketch.edge(from, to));
        sketch.edge(&subnet, network);
        sketch.edge(&endpoint, zone);
        let races = random.below(5) == 0;
        for number in 0..=random.below(5) {
            let secret = format!("{}_{number}", at(index, "azurerm_key_vault_secret"));
            [vault.as_str(), role.as_str(), link].into_iter().for_each(|to| sketch.edge(&secret, to));
            if number == 0 && races {
                sketch.finding(Severity::Warning, &[(&secret, &endpoint, LinkKind::Missing)]);
            } else {
                sketch.edge(&secret, &endpoint);
            }
            if number > 0 {
                let owner = if modular || random.below(5) > 0 { index } else { random.below(index + 1) };
                sketch.edge(&secret, &at(owner, "azurerm_user_assigned_identity"));
            }
        }
    }
    sketch
}

/// Random edges among nested modules, with cycles, self-edges and findings of every kind.
pub fn tangle(nodes: usize, seed: u64) -> Sketch {
    let mut random = Random(seed);
    let address = |node| {
        let modules: String = (0..random.below(4)).map(|_| format!("module.m{}.", random.below(3))).collect();
        format!("{}thing.n{node}", if seed.is_multiple_of(3) { "" } else { &modules })
    };
    let addresses: Vec<String> = (0..nodes).map(address).collect();
    let mut sketch = Sketch::parse(&addresses.join("\n"));
    for _ in 0..nodes * (1 + random.below(3)) {
        let (a, b) = (random.below(nodes), random.below(nodes));
        let (from, to) = if random.below(12) == 0 { (a, b) } else { (a.max(b), a.min(b) / (1 + 8 * random.below(2))) };
        let (from, to) = (addresses[from].as_str(), addresses[to].as_str());
        match random.below(24) {
            0 => sketch.finding(Severity::Note, &[(from, to, LinkKind::Missing)]),
            1 => sketch.finding(Severity::Error, &[(from, to, LinkKind::Written), (to, from, LinkKind::Loop)]),
            _ => sketch.edge(from, to),
        }
    }
    sketch
}
