//! Nothing overlaps, nothing runs through a node, and nothing moves without a reason.

use unknot::diagram::{Diagram, Drawer, Folding, Mode, Point, Rect, View};

use crate::sketch::{Sketch, estate, knot, tangle};

fn views() -> [View; 4] {
    let open = View { folding: Folding::Open, ..View::default() };
    [
        View::default(),
        View { implied_edges: true, ..open.clone() },
        open,
        View { mode: Mode::ApplyOrder, ..View::default() },
    ]
}

fn check(diagram: &Diagram, what: &str) {
    for (index, node) in diagram.nodes.iter().enumerate() {
        assert!(diagram.bounds().contains(node.rect), "{what}: {} is outside the picture", node.address);
        let other = diagram.nodes[..index].iter().find(|other| other.rect.overlaps(node.rect));
        assert!(other.is_none(), "{what}: {} overlaps {other:?}", node.address);
        for frame in &diagram.frames {
            let belongs = node.address.starts_with(&format!("{}.", frame.address));
            let placed = if belongs { frame.rect.contains(node.rect) } else { !frame.rect.overlaps(node.rect) };
            assert!(placed, "{what}: {} and the box of {}", node.address, frame.address);
        }
        if let Some(wave) = node.wave {
            assert!(
                diagram.waves[wave as usize].rect.contains(node.rect),
                "{what}: {} is outside its wave",
                node.address
            );
        }
    }
    for edge in &diagram.edges {
        let ends = [(edge.from, edge.route[0]), (edge.to, edge.route[edge.route.len() - 1])];
        for (node, point) in ends {
            let rect = diagram.nodes[node as usize].rect;
            assert!(rect.contains(Rect::spanning(point, point)), "{what}: {edge:?} misses {rect:?}");
        }
        // A curve stays within the rectangle that its ends span.
        let steps = edge.route.windows(2).map(|step| Rect::spanning(step[0], step[1]));
        for space in steps.chain(edge.label.iter().map(|label| label.rect)) {
            assert!(diagram.bounds().contains(space), "{what}: {edge:?} leaves the picture");
            let struck = diagram.nodes.iter().find(|node| node.rect.overlaps(space));
            assert!(struck.is_none(), "{what}: {edge:?} runs through {struck:?}");
        }
    }
}

#[test]
fn estates_are_tidy() {
    for (size, modular) in [(50, false), (50, true), (150, false), (500, false), (500, true)] {
        let sketch = estate(size, modular, size as u64);
        views().iter().for_each(|view| check(&sketch.draw(view), &format!("{size} resources, {view:?}")));
    }
}

#[test]
fn tangles_are_tidy() {
    for seed in 0..28 {
        let sketch = tangle(1 + seed as usize * 5, seed);
        views().iter().for_each(|view| check(&sketch.draw(view), &format!("seed {seed}, {view:?}")));
    }
}

#[test]
fn an_estate_is_a_page_and_not_a_ribbon() {
    for (size, modular) in [(500, false), (500, true), (5000, false), (5000, true)] {
        for view in views() {
            let Diagram { width, height, .. } = estate(size, modular, 1).draw(&view);
            assert!(width < height * 3 && height < width * 3, "{size} resources are {width} by {height} in {view:?}");
        }
    }
}

#[test]
fn what_is_waited_for_stands_above() {
    let diagram = estate(50, false, 2).draw(&View::default());
    for edge in &diagram.edges {
        assert!(diagram.nodes[edge.to as usize].rect.bottom() < diagram.nodes[edge.from as usize].rect.y);
    }
}

fn places(diagram: &Diagram) -> Vec<(String, Rect)> {
    let mut places: Vec<_> = diagram.nodes.iter().map(|node| (node.address.clone(), node.rect)).collect();
    places.sort_by(|a, b| a.0.cmp(&b.0));
    places
}

#[test]
fn an_edit_that_keeps_the_shape_moves_nothing() {
    let mut sketch = estate(200, false, 3);
    let mut drawer = Drawer::default();
    let before = drawer.draw(&sketch.graph, &sketch.findings, &View::default());

    // The blocks and their references trade places in the text, and one gets a count and a far longer name.
    let last = sketch.graph.nodes.len() as u32 - 1;
    sketch.graph.nodes.reverse();
    sketch.graph.edges.reverse();
    sketch.graph.edges.iter_mut().for_each(|edge| (edge.from, edge.to) = (last - edge.from, last - edge.to));
    let renamed = &mut sketch.graph.nodes[last as usize];
    let (old, suffix) = (renamed.address.clone(), "_with_a_name_that_fits_in_no_node");
    renamed.name += suffix;
    renamed.address += suffix;
    renamed.instances = Some(12);

    let mut after = drawer.draw(&sketch.graph, &sketch.findings, &View::default());
    after.nodes.iter_mut().find(|node| node.address.ends_with(suffix)).unwrap().address = old;
    assert_eq!(places(&after), places(&before));
}

#[test]
fn toning_hubs_up_moves_nothing() {
    let sketch = estate(200, false, 4);
    assert_eq!(
        places(&sketch.draw(&View { hub_edges: true, ..View::default() })),
        places(&sketch.draw(&View::default()))
    );
}

#[test]
fn the_two_halves_of_a_loop_bow_apart_with_their_labels() {
    let diagram = knot().draw(&View::default());
    let label = |text: &str| {
        diagram.edges.iter().filter_map(|edge| edge.label.as_ref()).find(|label| label.text == text).unwrap().rect
    };
    let (written, hidden) = (label("Terraform waits for"), label("Azure needs"));
    assert_eq!(written.y, hidden.y);
    assert!(!written.overlaps(hidden) && (written.x - hidden.x).abs() < 2 * written.width);
}

#[test]
fn a_tree_has_no_crossings() {
    let mut sketch = Sketch::default();
    (1..31)
        .rev()
        .for_each(|node| sketch.edge(&format!("n{}", node * 7 % 31), &format!("n{}", (node - 1) / 2 * 7 % 31)));
    let diagram = sketch.draw(&View::default());
    let ends: Vec<(Point, Point)> =
        diagram.edges.iter().map(|edge| (edge.route[0], edge.route[edge.route.len() - 1])).collect();
    for (a, b) in ends.iter().flat_map(|a| ends.iter().map(move |b| (a, b))).filter(|(a, b)| a.0.y == b.0.y) {
        assert!((a.0.x - b.0.x) * (a.1.x - b.1.x) >= 0, "{a:?} crosses {b:?}");
    }
}

#[test]
fn a_chain_of_50000_needs_no_deep_stack_and_no_long_routes() {
    let mut sketch = Sketch::default();
    for node in 1..50_000 {
        sketch.edge(&format!("n{node}"), &format!("n{}", node - 1));
        if node % 4 == 3 {
            sketch.edge(&format!("n{node}"), &format!("n{}", node / 2));
        }
    }
    assert_eq!(sketch.draw(&View::default()).edges.len(), 49_999);
    sketch.edge("n0", "n49999");
    assert!(sketch.draw(&View::default()).edges.len() >= 50_000);
}

#[test]
fn long_edges_go_round_by_the_margin() {
    let mut sketch = Sketch::default();
    for node in 2..400 {
        [node - 1, node / 2 - 1].into_iter().for_each(|to| sketch.edge(&format!("n{node}"), &format!("n{to}")));
    }
    let diagram = sketch.draw(&View { implied_edges: true, ..View::default() });
    check(&diagram, "a ladder");
    assert!(diagram.edges.iter().all(|edge| edge.route.len() <= 70));
}

#[test]
fn modules_that_wait_for_whole_modules_are_drawn_with_few_edges() {
    let mut sketch = Sketch::default();
    for (a, b) in (0..320).flat_map(|a| (0..320).map(move |b| (a, b))) {
        sketch.edge(&format!("module.late.thing.n{a}"), &format!("module.early.thing.n{b}"));
    }
    assert_eq!(sketch.draw(&View::default()).edges.len(), 1);
    let open = sketch.draw(&View { folding: Folding::Open, ..View::default() });
    assert_eq!((open.nodes.len(), open.edges.len()), (640, 320 * 320));
}

#[test]
fn nodes_without_edges_do_not_widen_the_picture() {
    let width = |text: &str| Sketch::parse(text).draw(&View::default()).width;
    assert!(width("a -> b -> c\nx\ny\nz") < width("x\ny\nz"));
}
