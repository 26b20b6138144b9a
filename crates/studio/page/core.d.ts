// What the core takes and gives. It is made from the Rust types by `UPDATE_DOCS=1 cargo test`.

type Brush = {
/**
 * As it is written after a legend's colon.
 */
text: string, look: string | null, };

type CoreRequest = { "ask": "gallery" } | { "ask": "start", from: string, stem: string, } | { "ask": "import", map: string, stem: string, } | { "ask": "read", file: string, } | { "ask": "language", messages: object[], check: boolean, } | { "ask": "overview", subject: ScenarioAsked, viewpoint: Viewpoint, } | { "ask": "locate", thing: Thing, } | { "ask": "draw", gesture: Gesture, } | { "ask": "keep_options" } | { "ask": "tests", subject: ScenarioAsked, } | { "ask": "odds", subject: ScenarioAsked, expression: string, } | { "ask": "handouts", subject: ScenarioAsked, } | { "ask": "play", game: NewGame, number: number, } | { "ask": "watch", bots: string, seed: string, number: number, } | { "ask": "join", reader: string, } | { "ask": "command", reader: string, body: unknown, } | { "ask": "query", reader: string, body: unknown, } | { "ask": "play_on", pace: Pace, } | { "ask": "steps" } | { "ask": "record" };

type Exhibit = { name: string, title: string, about: string, };

type Findings = {
/**
 * What the command prints with `--json`.
 */
json: JsonValue,
/**
 * A report, as a whole page.
 */
html: string | null, csv: string | null,
/**
 * The bots that played, for a game to watch; or those of a lesson, for a game to play.
 */
bots: string | null, tuning: TuningTable | null,
/**
 * The mistakes in the rules that stopped some games.
 */
problems: Problems, };

type Gallery = { templates: Array<Exhibit>, scenarios: Array<Exhibit>, };

/**
 * A `place` is an index into the view's places, and a `unit` a handle. Lengths are in inches.
 */
type Gesture = { "do": "paint", cells: Array<number>, brush: string, } | { "do": "paint_hexsides", between: Array<[number, number]>, brush: string | null, } | { "do": "add_column" } | { "do": "add_row" } | { "do": "add_piece", terrain: string, outline: Outline, walls: string | null, } | { "do": "reshape", place: number, outline: Outline, } | { "do": "cut", place: number, at: [number, number], terrain: string, } | { "do": "move_opening", place: number, to: [number, number], } | { "do": "delete_piece", place: number, } | { "do": "place_unit", kind: string, side: string, at: UnitPosition, } | { "do": "move_unit", unit: number, to: UnitPosition, } | { "do": "delete_unit", unit: number, } | { "do": "declare_terrain", title: string, look: string, };

type Handout = { file: string, html: string, };

type ImportedMap = {
/**
 * The part comes first.
 */
files: Array<NewFile>, notes: Array<string>, };

/**
 * What can be done to a map.
 */
type Marks = {
/**
 * Why the map itself cannot be changed, if it cannot.
 */
locked: string | null, palette: Palette, pieces: Array<PieceMark>,
/**
 * The units that have a line of the set-up to themselves, and so can be moved.
 */
loose_units: Array<number>,
/**
 * On a table: the inches that a spot is rounded to.
 */
step: number, };

type NewFile = { name: string, base64: string, };

type NewGame = { subject: ScenarioAsked,
/**
 * `SEAT=KIND` for each seat that no person has.
 */
bots: Array<string>, seed: number,
/**
 * What a study's lesson gave, perhaps under earlier rules.
 */
lesson: string | null,
/**
 * Those of the game so far, perhaps under earlier rules.
 */
steps: string | null, };

type OddsBar = { value: string,
/**
 * As "5/18".
 */
exactly: string, chance: number, percent: string, or_more: string, };

type OddsChart = { outcomes: Array<OddsBar>,
/**
 * Whether the outcomes are numbers, so that "or more" means something.
 */
has_order: boolean, mean: number | null, notes: Array<string>, };

type Outline = { form: OutlineForm,
/**
 * Two opposite corners of a box, the centre of a circle, or all the corners of the others.
 */
spots: Array<[number, number]>,
/**
 * Only of a circle.
 */
radius: number, };

type OutlineForm = "box" | "circle" | "polygon" | "line";

/**
 * A scenario as its author sees it before play.
 */
type Overview = { entry: string, title: string,
/**
 * With their own values, whatever is being tried.
 */
options: Array<OptionEntry>, seats: Array<SeatEntry>,
/**
 * What a search of the options can aim at, beside a seat's wins.
 */
measures: Array<string>, maps: Array<string>,
/**
 * The one of those that is shown.
 */
map: string | null, view: View, board: Board, marks: Marks | null,
/**
 * The definitions of the author's pictures.
 */
pictures: string,
/**
 * What stopped the set-up.
 */
problems: Problems, };

type Pace = "hold" | "slow" | "fast";

type Palette = {
/**
 * Each terrain, and on a grid each entry of the legend that says more. The author's own come first.
 */
brushes: Array<Brush>,
/**
 * Of units.
 */
kinds: Array<string>, sides: Array<string>,
/**
 * What a new terrain can be drawn as.
 */
looks: Array<string>, };

/**
 * Its offsets count as JavaScript's do, in units of UTF-16.
 */
type Passage = { file: string, line: number, from: number, to: number, };

/**
 * A piece as it is written. Its walls, and the parts that openings cut it into, are places too.
 */
type PieceMark = { places: Array<number>, openings: Array<number>,
/**
 * None if its numbers are worked out, so that it cannot be dragged.
 */
outline: Outline | null, };

type Problem = { message: string, hints: Array<string>, passage: Passage | null, };

type Problems = Array<Problem>;

/**
 * The scenario that a request is about.
 */
type ScenarioAsked = {
/**
 * The first of these files that is a scenario, or failing that any other.
 */
files: Array<string>,
/**
 * Values to try, as `--set` takes them. One for an option that has gone is passed over.
 */
options: { [key: string]: string }, };

type Seated = {
/**
 * The name and the title of each seat that a person has.
 */
people: Array<[string, string]>, has_secrets: boolean,
/**
 * Of the moves that there were, how many still fit.
 */
moves: number, kept_moves: number, };

type Study = { subject: ScenarioAsked,
/**
 * As `--bot` takes them.
 */
bots: Array<string>, seed: number,
/**
 * How much the bots may learn, as a multiple of what is usual.
 */
learning: number, task: StudyTask, };

type StudyTask = { "name": "lesson" } | { "name": "sim", games: number, challenge: boolean, } | { "name": "sweep", games: number, vary: Array<string>, } | { "name": "tune", games: number, vary: Array<string>, targets: Array<string>, };

type TableNews = {
/**
 * By reader: an event for the game's page.
 */
updates: { [key: string]: string },
/**
 * The bots may have more to do.
 */
is_busy: boolean, is_over: boolean,
/**
 * The people who have a decision to make.
 */
asked: Array<string>,
/**
 * The mistake in the rules that has stopped the game.
 */
problems: Problems, };

type TestResult = { name: string, passage: Passage | null,
/**
 * None if it passed.
 */
problems: Problems, };

type TextChange = { passage: Passage, text: string, };

/**
 * Something that can be clicked.
 */
type Thing = { "place": number } | { "unit": number };

type TuningTable = { is_reached: boolean, best: Array<[string, string]>,
/**
 * The first is the headings.
 */
rows: Array<Array<string>>, notes: Array<string>, };

type UnitPosition = { "cell": number } | { "point": [number, number] };

type Viewpoint = {
/**
 * With none, or one that has gone, it is the referee's.
 */
seat: string | null,
/**
 * With none, or one that has gone, it is the map that the set-up lays out.
 */
map: string | null,
/**
 * For the dice and the choices of the set-up.
 */
seed: number, };
