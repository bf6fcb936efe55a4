// Keys and gestures that ask the page about the position under the cursor or the pointer.

import { autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { EditorView, type KeyBinding, activateHover, hoverTooltip, keymap } from "@codemirror/view";
import { type Command, type Completions, type Host, type Hover, element, prose } from "./host";

function hover(host: Host): Extension {
  return hoverTooltip(async (_view, offset) => {
    const found = await new Promise<Hover | undefined>((answer) => host.hover(offset, answer));
    if (!found) return null;
    const values = found.values.map((value) => element("pre", "", value));
    const assumptions = found.assumptions.map((assumption) => prose("muted", `Assumed: ${assumption}`));
    const dom = element("div", "cm-value", ...values, ...assumptions);
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
  });
}

function completion(host: Host): Extension {
  return autocompletion({
    icons: false,
    override: [
      async (context) => {
        if (!context.explicit && !context.matchBefore(/[\w.]/)) return null;
        const found = await new Promise<Completions | undefined>((answer) => host.complete(context.pos, answer));
        return found?.options.length ? found : null;
      },
    ],
  });
}

export function navigation(host: Host): Extension {
  const bind = (key: string, command: Command): KeyBinding => ({
    key,
    run: (view) => host.command(command, view.state.selection.main.head),
  });
  const describe = (view: EditorView): boolean => {
    activateHover(view, view.state.selection.main.head, 1);
    return true;
  };
  return [
    keymap.of([
      bind("F12", "definition"),
      bind("Shift-F12", "references"),
      bind("F2", "rename"),
      bind("Mod-z", "undo"),
      { key: "Mod-i", run: describe },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
        return offset !== null && host.command("definition", offset);
      },
    }),
    hover(host),
    completion(host),
  ];
}
