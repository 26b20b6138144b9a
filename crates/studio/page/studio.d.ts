// What the page makes of the core, whose own types are in core.d.ts.

/** A text keeps the bytes that it was opened from until it is edited, so that it is saved as it came. */
type StoredFile = { text?: string; bytes?: Uint8Array<ArrayBuffer> };
type Files = Map<string, StoredFile>;
type NamedBytes = { name: string; bytes: Uint8Array<ArrayBuffer> };

type Asked = CoreRequest["ask"];
type Particulars<A extends Asked> = Omit<Extract<CoreRequest, { ask: A }>, "ask">;

interface Answers {
  gallery: Gallery;
  start: NewFile[];
  import: ImportedMap;
  read: string | null;
  language: {
    id?: number;
    method?: string;
    params?: any;
    result?: any;
    error?: { message: string };
  }[];
  overview: Overview;
  locate: Passage | null;
  draw: TextChange[];
  keep_options: TextChange[];
  tests: TestResult[];
  odds: OddsChart;
  handouts: Handout[];
  /** Null if a bot needs a lesson first. */
  play: Seated | null;
  watch: Seated;
  join: null;
  command: null;
  query: unknown;
  play_on: TableNews;
  steps: string;
  record: string;
}

type Illustrated = Exhibit & { picture: string | null };
type Shelved = { id: string; title: string; changed: number };
type SavedGame = { bots: string[]; seed: number; lesson: string | null; steps: string | null };

/** What is kept of a scenario beside its files. */
interface Notes {
  entry?: string;
  /** The values that are being tried. */
  options?: Record<string, string>;
  game?: SavedGame | null;
  hasTutorial?: boolean;
}

declare module "scn-core" {
  export function initSync(from: { module: WebAssembly.Module }): unknown;
  export class Core {
    put(name: string, bytes?: Uint8Array): void;
    ask(request: string): string;
    study(study: string, rank: number, count: number): Promise<string>;
  }
}
