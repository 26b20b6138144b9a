// What the server sends. The Rust types of the same names say what each field means.

type Value = null | boolean | number | string | Value[];
type Fields = Record<string, Value>;
/** A spot in the picture, in its own pixels. */
type Xy = [number, number];
type Choice = "pass" | { action: [string, Value[]] } | { answer: Value };

interface SideView {
  name: string;
  title: string;
  player: string;
  score: string;
  fields: Fields;
}
interface PlaceView {
  name: string;
  terrain: string;
  title: string;
  is_named: boolean;
  fields: Fields;
  piece: { level: number; is_stairs: boolean } | null;
  cells: [number, number][];
}
interface MapView {
  title: string;
  hexes: boolean;
  links: [number, number][] | null;
  table: [number, number] | null;
  places: PlaceView[];
}
interface UnitView {
  handle: number;
  name: string;
  kind: string | null;
  side: string | null;
  title: string | null;
  place: string | null;
  base: { centre: [number, number]; level: number; radius: number } | null;
  visibility: "public" | "masked" | "hidden";
  fields: Fields;
}
interface Offer {
  label: string;
  choice: Choice;
}
interface Decision {
  side: string;
  prompt: string;
  unit: number | null;
  answer: string | null;
  interrupt: string | null;
  options: Offer[];
}

interface Site {
  middle: Xy;
  is_line: boolean;
  outline: string;
}
interface Ground {
  size: Xy;
  scale: number;
  markup: string;
  sites: Site[];
}
interface BoardToken {
  handle: number;
  at: Xy;
  radius: number;
  face: number;
}

/** A view and its picture: the game now, or at a moment of a replay. */
interface Position {
  turn: number;
  phase: string | null;
  variables: Fields;
  sides: SideView[];
  map: MapView | null;
  units: UnitView[];
  decision: Decision | null;
  ground: Ground | null;
  tokens: BoardToken[];
  faces: string[];
  liveries: { side: string; colour: string; face: string }[];
  key: { words: string; swatch: string }[];
}

interface PickForm {
  name: string;
  type: string;
  open: boolean;
}
interface Form {
  action: string;
  doc: string;
  picks: PickForm[];
  refusal: string | null;
}
interface Candidate {
  label: string;
  value: Value;
}
interface OfferedPick extends PickForm {
  suggested: Candidate[];
  others: Candidate[];
}
type NextPick = "ready" | { refused: string } | { pick: OfferedPick };
interface Preview {
  walks: { unit: number; to: Value }[];
  shifts: { name: string; from: string; to: string }[];
  roll: {
    name: string;
    doc: string;
    outcomes: { value: string; p: string; percent: number }[];
  } | null;
}

interface KindCard {
  name: string;
  title: string;
  doc: string;
  fields: Fields;
}
interface RuleView {
  class: string;
  name: string;
  doc: string;
}
interface Rulebook {
  title: string;
  story: string;
  briefs: string[];
  rules: RuleView[];
  kinds: KindCard[];
}
interface LogLine {
  tone: string;
  text: string;
}
interface GameResult {
  ending: string;
  winners: string[];
  scores: Fields;
  grades: Fields;
}

interface Game extends Position {
  game: number;
  role: "player" | "spectator" | "referee";
  seat: string | null;
  ticket: string;
  seats: { name: string; title: string; bot: string | boolean | null }[];
  rulebook: Rulebook;
  forms: Form[];
  knows_side: boolean;
  can_undo: boolean;
  standing: { action: string; until: "turn_end" | "game_end" }[];
  die: { name: string; faces: number[]; roll: string | null } | null;
  result: GameResult | null;
  stopped: boolean;
  problems?: string | null;
  messages: { from: string | null; to: string[]; text: string }[];
  /** The page keeps this from the updates to the log. */
  lines: LogLine[];
}
type Update = Partial<Game> & {
  log?: { keep: number; lines: LogLine[] } | null;
  messages_kept?: number;
};

interface ScenarioEntry {
  name: string;
  title: string;
  story: string;
}
interface OptionEntry {
  name: string;
  doc: string;
  type: string;
  value: Value;
  values?: Value[] | null;
  range?: [Value, Value] | null;
}
interface Description {
  title: string;
  story: string;
  options: OptionEntry[];
  picture: string | null;
  seats: {
    name: string;
    title: string;
    seat: string | null;
    bots: { name: string; doc: string }[];
  }[];
}
interface Links {
  title: string;
  seats: Record<string, string>;
  spectator: string;
  referee: string;
}
