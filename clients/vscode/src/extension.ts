// The commands and the status bar.
import * as vscode from "vscode";
import { Memory } from "./memory.js";
import { MemoryTree, type Row } from "./tree.js";

const STATUS_MILLISECONDS = 60_000;

export function activate(context: vscode.ExtensionContext): void {
  const tree = new MemoryTree();
  const bar = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Right);
  bar.command = "graphmem.capture";

  async function showStatus(): Promise<void> {
    try {
      const memory = await Memory.open();
      bar.text = `$(database) graphmem: ${await memory.state()}, capture ${memory.place.capture ? "on" : "off"}`;
      bar.tooltip = `Turn capture ${memory.place.capture ? "off" : "on"} in this repository`;
    } catch (error) {
      bar.text = "$(warning) graphmem";
      bar.tooltip = (error as Error).message;
    }
    bar.show();
  }

  const commands: Record<string, (row: Row) => Promise<void>> = {
    async refresh() {
      tree.show("");
      await showStatus();
    },
    async search() {
      const query = await vscode.window.showInputBox({ prompt: "Search this repository's memory" });
      if (query === undefined) return;
      tree.show(query.trim());
      await vscode.commands.executeCommand("graphmem.memory.focus");
    },
    async capture() {
      await Memory.open((await Memory.open()).place.capture ? "off" : "on");
      await showStatus();
    },
    async correct({ belief }) {
      const content = await vscode.window.showInputBox({ prompt: "What is true?", value: belief?.item.content });
      if (!belief || !content?.trim() || content === belief.item.content) return;
      await belief.memory.correct(belief.item, content.trim());
      tree.show(tree.query);
    },
    async forget({ belief }) {
      const asked = { modal: true, detail: belief?.item.content };
      if (!belief || !(await vscode.window.showWarningMessage("Forget this for good?", asked, "Forget"))) return;
      await belief.memory.forget(belief.item);
      tree.show(tree.query);
    },
  };

  const timer = setInterval(() => vscode.window.state.focused && showStatus(), STATUS_MILLISECONDS);
  context.subscriptions.push(
    bar,
    tree.view,
    { dispose: () => clearInterval(timer) },
    tree.view.onDidChangeVisibility(({ visible }) => visible && tree.show(tree.query)),
    ...Object.entries(commands).map(([name, command]) => vscode.commands.registerCommand(`graphmem.${name}`, command)),
  );
  void showStatus();
}
