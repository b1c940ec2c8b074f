// One repository's memory, reached through the graphmem command, which keeps the key to itself.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as vscode from "vscode";

export interface Item {
  type?: "conclusion" | "message" | "skill";
  id: string;
  content: string;
  created_at: string;
  since?: string;
  peer_id?: string;
}

export interface Reason {
  words: string;
  source: Item;
}

interface Place {
  capture: boolean;
  repo: string;
  workspace: string;
  peer: string;
}

interface Chain {
  nodes: Item[];
  edges: { target: string; quote?: string | null }[];
}

function run<T>(words: string[], input = ""): Promise<T> {
  const command = vscode.workspace.getConfiguration("graphmem").get("command", "graphmem");
  // Not in the repository, which could hold a program of the same name.
  const options = { cwd: homedir(), timeout: 90_000, maxBuffer: 2 ** 26 };
  return new Promise((resolve, reject) => {
    const child = execFile(command, words, options, (error, output, complaint) => {
      if (error?.code === "ENOENT") {
        reject(new Error(`There is no command "${command}". Install graphmem, or set graphmem.command.`));
      } else if (error) {
        reject(new Error(complaint.trim().replace(/^Error: /, "") || error.message));
      } else {
        resolve(output);
      }
    });
    child.stdin?.on("error", () => {}).end(input);
  }).then((output) => JSON.parse(String(output)) as T);
}

function api<T>(method: string, path: string, body?: object): Promise<T> {
  return run<T>(["api", method, path, ...(body ? ["-"] : [])], body && JSON.stringify(body));
}

export class Memory {
  private constructor(readonly place: Place) {}

  /** Of the folder that is being edited. With a `capture`, it first switches that. */
  static async open(capture?: "on" | "off"): Promise<Memory> {
    const edited = vscode.window.activeTextEditor?.document.uri;
    const folder = (edited && vscode.workspace.getWorkspaceFolder(edited)) ?? vscode.workspace.workspaceFolders?.[0];
    if (!folder) throw new Error("Open a folder to see what is remembered about it.");
    const place = await run<Place>(["capture", ...(capture ? [capture] : []), "--json", "--folder", folder.uri.fsPath]);
    const settings = vscode.workspace.getConfiguration("graphmem", folder);
    return new Memory({
      ...place,
      workspace: settings.get<string>("workspace") || place.workspace,
      peer: settings.get<string>("peer") || place.peer,
    });
  }

  /** "ready", "loading" or "failed". */
  async state(): Promise<string> {
    try {
      return (await api<{ status: string }>("GET", "/ready")).status;
    } catch (error) {
      return String(error).includes("HTTP 503") ? "not ready" : "unreachable";
    }
  }

  /** What an assistant is told here: the project's facts, and how the user likes to work. */
  async beliefs(): Promise<Item[]> {
    const own = { observer_id: this.place.peer };
    const facts = await this.list({ filters: { ...own, kind: "project_fact" } });
    const wishes = await this.list({ filters: own, profile: "coding" });
    return [...new Map([...facts, ...wishes].map((it) => [it.id, it])).values()];
  }

  async search(query: string): Promise<Item[]> {
    const body = { query, observer: this.place.peer, venue: this.venue, profile: "coding", limit: 30 };
    const { items } = await api<{ items: Item[] }>("POST", this.path("recall"), body);
    return items.filter((it) => it.type !== "skill");
  }

  async reasons(belief: Item): Promise<Reason[]> {
    const { nodes, edges } = await api<Chain>("GET", this.path(`conclusions/${belief.id}/chain`));
    return edges.flatMap((edge) =>
      nodes.filter((it) => it.id === edge.target).map((source) => ({ source, words: edge.quote ?? source.content })),
    );
  }

  async correct(belief: Item, content: string): Promise<void> {
    await api("POST", this.path(`conclusions/${belief.id}/edit`), { content, all_observers: true });
  }

  async forget(belief: Item): Promise<void> {
    await api("DELETE", this.path(`conclusions/${belief.id}`));
  }

  private async list(body: object): Promise<Item[]> {
    const found: Item[] = [];
    for (let page = 1, pages = 1; page <= pages; page++) {
      const path = this.path(`conclusions/list?size=100&page=${page}`);
      const reply = await api<{ items: Item[]; pages: number }>("POST", path, { ...body, venue: this.venue });
      found.push(...reply.items);
      pages = reply.pages;
    }
    return found;
  }

  private get venue(): object {
    return { repo: this.place.repo };
  }

  private path(rest: string): string {
    if (!/^[\w-]+$/.test(this.place.workspace)) throw new Error("graphmem.workspace is not an id.");
    return `/v3/workspaces/${this.place.workspace}/${rest}`;
  }
}
