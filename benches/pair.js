// Times what a JavaScript page would use in Unknot's place: @cdktf/hcl2json to parse, then Graphviz to draw.
//
// It is a process of its own, so that a layout that never ends can be stopped. It reads
// { texts, graph, runs } and prints { parse, draw }. The graph is handed to it free of charge.

import { text } from "node:stream/consumers";
import { median } from "./table.js";

// These are installed only for a benchmark, so they are named where the type checker does not look for them.
const [{ parse }, { instance }] = await Promise.all(["@cdktf/hcl2json", "@viz-js/viz"].map((name) => import(name)));

/** @type {{ texts: string[], runs: number, graph: { nodes: { address: string }[], edges: { from: string, to: string }[] } }} */
const { texts, graph, runs } = JSON.parse(await text(process.stdin));
const nodes = graph.nodes.map(({ address }) => JSON.stringify(address));
const edges = graph.edges.map(({ from, to }) => `${JSON.stringify(from)} -> ${JSON.stringify(to)}`);
const dot = `digraph { rankdir=RL; node [shape=rect]; ${[...nodes, ...edges].join(";\n")} }`;
const viz = await instance();

/** @type {(work: () => unknown) => Promise<number>} */
async function time(work) {
  const taken = [];
  do {
    const start = performance.now();
    await work();
    taken.push(performance.now() - start);
  } while (taken.length < runs && taken[0] < 5_000);
  return median(taken);
}

await parse("main.tf", "locals {}");
viz.renderString("digraph { a -> b }", { format: "svg" });
const parsing = await time(async () => {
  for (const content of texts) await parse("main.tf", content);
});
console.log(JSON.stringify({ parse: parsing, draw: await time(() => viz.renderString(dot, { format: "svg" })) }));
