// The view: beliefs, each of which opens to the words that it rests on.
import * as vscode from "vscode";
import { type Item, Memory } from "./memory.js";

export class Row extends vscode.TreeItem {
  /** `text` is a user's, so it is shown as plain text, and an icon's name in it stays as typed. */
  constructor(
    text: string,
    note: string,
    icon: string,
    readonly belief?: { item: Item; memory: Memory },
  ) {
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    super(text.replace(/\s+/g, " "), belief ? Collapsed : None);
    this.description = note;
    this.tooltip = text;
    this.iconPath = new vscode.ThemeIcon(icon);
    this.contextValue = belief && "belief";
  }
}

export class MemoryTree implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view = vscode.window.createTreeView("graphmem.memory", { treeDataProvider: this });
  query = "";

  show(query: string): void {
    this.query = query;
    this.changed.fire();
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    try {
      return parent?.belief ? await reasonsFor(parent.belief.item, parent.belief.memory) : await this.found();
    } catch (error) {
      return [new Row((error as Error).message, "", "warning")];
    }
  }

  private async found(): Promise<Row[]> {
    const memory = await Memory.open();
    const items = await (this.query ? memory.search(this.query) : memory.beliefs());
    this.view.description = this.query ? `Search: ${this.query}` : memory.place.repo;
    const rows = items.map((item) =>
      item.type === "message"
        ? new Row(item.content, origin(item), "quote")
        : new Row(item.content, origin(item), "lightbulb", { item, memory }),
    );
    return rows.length ? rows : [new Row(this.query ? "Nothing was found." : "Nothing is remembered yet.", "", "info")];
  }
}

async function reasonsFor(item: Item, memory: Memory): Promise<Row[]> {
  const rows = (await memory.reasons(item)).map(({ words, source }) =>
    source.type === "message" ? new Row(`“${words}”`, origin(source), "quote") : new Row(words, "premise", "lightbulb"),
  );
  return rows.length ? rows : [new Row("It was stated in just these words.", "", "info")];
}

function origin(item: Item): string {
  return [item.peer_id, new Date(item.since ?? item.created_at).toLocaleDateString()].filter(Boolean).join(", ");
}
