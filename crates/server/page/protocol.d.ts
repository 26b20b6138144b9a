// What the server sends. It is made from the Rust types by `UPDATE_DOCS=1 cargo test`.

type About = { doc: string,
/**
 * Such as "speed 4in".
 */
facts: Array<string>,
/**
 * Each amount that choosing it changes, such as "gold 20 → 17".
 */
price: Array<string>, };

/**
 * A map's own picture.
 */
type BackdropView = { picture: PictureView,
/**
 * The left, top, right and bottom of the part that the map covers, in pixels.
 */
part: [number, number, number, number], };

/**
 * A unit's base on an open table.
 */
type BaseView = { centre: [number, number], level: number,
/**
 * 0 for something that takes no room.
 */
radius: number, facing: number, };

/**
 * Lengths are in the picture's pixels. Markup is SVG, and all text in it is escaped.
 */
type Board = {
/**
 * It does not depend on the units, and so seldom changes.
 */
ground: Ground | null,
/**
 * In the order of painting.
 */
tokens: Array<BoardToken>,
/**
 * The markup of the tokens, each centred on the origin and with a radius of 10.
 */
faces: Array<string>,
/**
 * The handle and the face of each counter and each picture that is off the map.
 */
spares: Array<[number, number]>,
/**
 * One for each of the view's sides.
 */
liveries: Array<SideStyle>, key: Array<KeyEntry>, };

type BoardToken = { handle: number, at: [number, number], radius: number,
/**
 * Its place in [`Board::faces`].
 */
face: number,
/**
 * For a square counter: the share of its height that shows, from the bottom up.
 */
showing?: number, };

type BotEntry = { name: string, doc: string, };

type Candidate = { label: string, value: JsonValue, about?: About, };

type CardChance = { card: string,
/**
 * Exact, such as "5/12".
 */
p: string, percent: number, };

/**
 * What is printed on a card or a chit.
 */
type CardFace = { name: string, title: string,
/**
 * The title of the card that it inherits from, if any.
 */
sort: string | null, picture?: PictureView, text: string,
/**
 * The names and values of the fields that say something which the text does not. A field that
 * is simply true has an empty value.
 */
values: Array<[string, string]>,
/**
 * How many of it a deck starts with.
 */
copies: number, is_chit: boolean, };

type Chance = { value: string,
/**
 * Exact, such as "5/12".
 */
p: string, percent: number, };

type Chapter = { subject: Subject, title: string, text: Array<Paragraph>, entries: Array<Entry>,
/**
 * For a secret section, who knows it at first.
 */
secret: string | null, };

/**
 * An option by name and value. A unit is given by the deciding seat's handle for it.
 */
type Choice = "pass" | { "action": [string, Array<JsonValue>] } | { "answer": JsonValue };

type Consequence = { text: string, percent: number, };

/**
 * The face of a square counter.
 */
type CounterView = {
/**
 * Along the top. With none, that is the unit's title.
 */
name: string | null,
/**
 * Along the bottom, as in `6-4-8`. A value that this reader does not know is `?`.
 */
factors: string,
/**
 * What the factors stand for, as in `attack-defence-moves`.
 */
key: string,
/**
 * Beside the symbol.
 */
left: string | null, right: string | null,
/**
 * A word such as `division`.
 */
size: string | null, is_reduced: boolean, };

/**
 * A decision as the seat that makes it is shown it.
 */
type Decision = { side: string, prompt: string,
/**
 * The unit that acts, or that the question is about.
 */
unit: number | null,
/**
 * For a question, the type of its answers.
 */
answer: string | null,
/**
 * For an interrupt, its action's name.
 */
interrupt: string | null,
/**
 * An open pick also takes values that are not listed.
 */
options: Array<Offer>, };

type Description = { title: string, story: string, options: Array<OptionEntry>, seats: Array<SeatEntry>,
/**
 * The map as SVG.
 */
picture: string | null, };

/**
 * A real die that must be thrown.
 */
type DieWanted = { name: string, faces: Array<number>,
/**
 * What is on each face, if that is not a number.
 */
symbols?: Array<string>,
/**
 * The named roll that it is for.
 */
roll: string | null, };

type Entry = { title: string,
/**
 * Short facts from the rules, such as who may give an order.
 */
note: string, text: Array<Paragraph>, table: Tabulation | null,
/**
 * 1 for a step of the set-up or the turn, 2 for a step within that, and so on. Otherwise 0.
 */
depth: number,
/**
 * For a secret rule, who knows it at first.
 */
secret: string | null, };

/**
 * A field's title and its value in words. A flag that is set has no words.
 */
type Fact = [string, string];

/**
 * An action of the waiting decision.
 */
type Form = { action: string, doc: string, picks: Array<PickForm>,
/**
 * Why it cannot be taken now, whatever is picked.
 */
refusal: string | null, };

/**
 * It leaves out the seed.
 */
type GameResult = { ending: string, winners: Array<string>, scores: Record<string, string>, grades: Record<string, string>,
/**
 * Why the game ended, and then how its winners were found. Each is a sentence or a few.
 */
reasons: Array<string>,
/**
 * For each player, in the order of the result's scores. Empty where no rule gives points.
 */
sources: Array<PlayerSources>, };

type GoalView = {
/**
 * What is counted, such as "Thief's points", or else the ending that it leads to.
 */
title: string,
/**
 * Such as "12 of 27" or "3 to go". What the reader cannot work out is "?".
 */
words: string,
/**
 * What meeting it does, as a sentence.
 */
meaning: string,
/**
 * The side that wins by it, or whose value it is.
 */
side: string | null,
/**
 * From 0 to 1, for a value that must rise to a target.
 */
share: number | null, };

type Ground = {
/**
 * Coordinates are written just outside this.
 */
size: [number, number],
/**
 * The pixels in an inch of a table, or in the width of a cell.
 */
scale: number,
/**
 * The terrain and the names of places, with the textures that the key uses too.
 */
markup: string,
/**
 * One for each of the map's places.
 */
sites: Array<PlaceShape>, };

type JsonValue = number | string | boolean | Array<JsonValue> | { [key: string]: JsonValue } | null;

type KeyEntry = { words: string,
/**
 * Markup 36 wide and 22 high.
 */
swatch: string, };

/**
 * A kind of unit or a record, with the values that one starts with.
 */
type KindCard = { name: string, title: string, look: string | null, picture?: PictureView,
/**
 * For a record, the first that it inherits from, such as `Weapon`.
 */
family?: string, doc: string, fields: { [key: string]: JsonValue }, };

/**
 * What a link is sent beside its scene, its log and its messages.
 */
type LinkState = {
/**
 * It changes when another game takes this one's place.
 */
game: number, role: Role, seats: Array<SeatState>,
/**
 * It is large, so it is left out unless it has changed.
 */
rulebook: Rulebook,
/**
 * The scenario's file has a mistake, so the game goes on under the rules from before.
 */
is_outdated: boolean,
/**
 * Only for the referee.
 */
problems?: string | null, };

/**
 * The links as the host is given them.
 */
type Links = { title: string, seats: Record<string, string>, spectator: string, referee: string, };

type Listing = { name: string, title: string, story: string, };

type LogLine = { tone: Tone, text: string, };

/**
 * Keep so many of the lines given before, which after an undo is not all, and add these.
 */
type LogUpdate = { keep: number, lines: Array<LogLine>, };

type MapView = { title: string, hexes: boolean,
/**
 * The hexes have flat tops and stand in columns. Otherwise they are pointed and lie in rows.
 */
flat_topped: boolean,
/**
 * Every second row is set half a hex to the east, or every second column to the south. This
 * says that the first is one of those.
 */
shifts_first: boolean,
/**
 * If the cells have numbers such as 0712: those of the first column and the first row.
 */
numbered_from: [number, number] | null, regions: Array<RegionView>,
/**
 * On a map of areas: the pairs of places that are linked.
 */
links: Array<[number, number]> | null,
/**
 * The width and depth of an open table, in inches like every length in a view.
 */
table: [number, number] | null, backdrop?: BackdropView, places: Array<PlaceView>, };

/**
 * Words between the people at the table. No seat means the referee.
 */
type Message = { from: string | null,
/**
 * With no seats, it is for everyone.
 */
to: Array<string>, text: string, };

/**
 * Keep so many of the messages given before, and add these.
 */
type MessageUpdate = { messages_kept: number, messages: Array<Message>, };

/**
 * What an order needs after the picks given so far.
 */
type NextPick = "ready" | { "refused": string } | { "pick": {
/**
 * The legal values or, for an open pick, the suggested ones.
 */
suggested: Array<Candidate>,
/**
 * For an open pick of a unit, a place or a name, every other legal value. For one of a
 * list of those, the items that it can hold.
 */
others: Array<Candidate>, name: string, type: string,
/**
 * It also takes values that are not suggested.
 */
open: boolean, } };

type Offer = { label: string, choice: Choice,
/**
 * Only for an answer, and only in the scene of the player who is asked.
 */
about?: About, };

/**
 * Values are text, as `--set` takes them.
 */
type OptionEntry = { name: string, doc: string, type: string, value: string,
/**
 * All that it can have, if they can be listed.
 */
values: Array<string> | null, range: [JsonValue, JsonValue] | null, };

type Owner = "game" | "side" | "unit" | "place" | "doctrine" | "record";

type Paragraph = { style: Style,
/**
 * One line of plain text.
 */
words: string, };

type PickForm = { name: string, type: string,
/**
 * It also takes values that are not suggested.
 */
open: boolean, };

/**
 * An author's picture. Its contents are no part of a view's JSON.
 */
type PictureView = {
/**
 * The same for the same contents.
 */
id: string,
/**
 * In pixels.
 */
size: [number, number], };

/**
 * A piece of terrain on an open table.
 */
type PieceView = { shape: ShapeView, level: number, is_stairs: boolean, is_opening: boolean,
/**
 * As things stand, so a door that blocks sight is shut.
 */
blocks_sight: boolean, };

type PileSort = "deck" | "bag" | "hand" | "discards" | "pile";

type PileView = { name: string, title: string, sort: PileSort,
/**
 * None for a pile that is shared.
 */
side: string | null,
/**
 * The name of each card from the top down, with null for one that the reader does not see.
 */
cards: Array<string | null>,
/**
 * For a deck or a bag: what the next draw may be, as far as the reader can tell.
 */
odds: Array<CardChance>, };

type PlaceShape = { middle: [number, number], is_line: boolean,
/**
 * The markup of its bare shape.
 */
outline: string, };

type PlaceView = { name: string, terrain: string, symbol: string, is_named: boolean,
/**
 * What narration calls it.
 */
title: string,
/**
 * What its terrain is `drawn as`.
 */
look: string | null, piece: PieceView | null,
/**
 * The column and row of its cell, or of the two cells that a hexside lies between.
 */
cells: Array<[number, number]>, fields: { [key: string]: JsonValue },
/**
 * The fields that a player is shown.
 */
card?: Array<Fact>, };

type PlayerSources = { player: string, sources: Array<SourceView>, };

/**
 * What an order would do, as far as its seat can tell. `walks`, `shifts` and `roll` go up to its
 * first roll, and the rest is of the whole order.
 */
type Preview = { walks: Array<Walk>, shifts: Array<Shift>, roll: RollPreview | null,
/**
 * Why the order could not be taken back, if that can be told beforehand.
 */
irreversible: string | null,
/**
 * The most important first. Each has its own chance, so they need not add up to 100.
 */
consequences: Array<Consequence>,
/**
 * Whether every way that the order could go was followed to its end.
 */
exact: boolean,
/**
 * How many times it was tried, if the chances are estimates.
 */
trials: number | null,
/**
 * Whether something that the seat does not know could make it go otherwise.
 */
depends_on_secret: boolean,
/**
 * The first consequence then says so.
 */
achieves_nothing: boolean,
/**
 * Whether it surely does no more than move or mark the side's own units.
 */
routine: boolean,
/**
 * Sentences on what the chances rest on.
 */
notes: Array<string>, };

/**
 * All of it is what the reader can work out.
 */
type ProgressView = {
/**
 * The last turn that there can be.
 */
turn_limit: number | null, tracks: Array<TrackView>, timers: Array<TimerView>, goals: Array<GoalView>,
/**
 * For each side and seat, where the rules keep score or give grades.
 */
scores: Array<ScoreView>,
/**
 * The end of the game will give points that the reader cannot work out yet.
 */
has_unknown_points: boolean, };

type RegionView = { name: string, title: string,
/**
 * Positions in the map's list of places.
 */
places: Array<number>, };

type Role = "player" | "spectator" | "referee";

type RollPreview = { name: string, doc: string,
/**
 * Empty if the odds rest on a secret.
 */
outcomes: Array<Chance>,
/**
 * What the odds rest on that the seat does not know.
 */
secrets?: Array<string>, };

/**
 * A line on the map from a unit.
 */
type RouteView = { unit: number,
/**
 * Such as "heading". None between two markers of a route.
 */
title: string | null,
/**
 * Cells, points on a table, or the handles of markers.
 */
through: Array<JsonValue>,
/**
 * The same in words.
 */
words: string, };

type RuleClass = "option" | "side" | "kind" | "field" | "map" | "definition" | "roll" | "table" | "row" | "event" | "trigger" | "timer" | "modifier" | "movement" | "setup" | "schedule" | "phase" | "action" | "points" | "points_row" | "award" | "ending" | "grades" | "measure" | "turn" | "sight" | "winner" | "victory" | "section" | "type" | "value";

type RuleView = { class: RuleClass, name: string, doc: string, };

/**
 * The words and tables of the scenario that one reader may know.
 */
type Rulebook = { title: string, story: string, briefs: Array<string>,
/**
 * By the names that the scenario has for them. People should be shown the chapters.
 */
rules: Array<RuleView>, kinds: Array<KindCard>,
/**
 * The playing cards and chits.
 */
cards?: Array<CardFace>,
/**
 * In the order in which to read them. None is empty.
 */
chapters: Array<Chapter>,
/**
 * The fields and variables that a player is shown. Any other is bookkeeping.
 */
terms: Array<Term>, };

/**
 * It changes only when something changes that its reader may know.
 */
type Scene = {
/**
 * The reader's seat, if it has one.
 */
seat: string | null,
/**
 * False while the players have still to pick sides, and for someone with no seat.
 */
knows_side: boolean, ticket: string,
/**
 * A player's holds the decision that it must make, and the referee's whoever's is waiting.
 */
view: View,
/**
 * The actions of a player's decision, also those that are not allowed now.
 */
forms: Array<Form>, can_undo: boolean,
/**
 * Why a player cannot undo.
 */
undo_refusal: string | null, standing: Array<StandingPass>, standing_answers: Array<StandingAnswer>,
/**
 * If a player's decision is a question.
 */
question: WaitingQuestion | null,
/**
 * Only where people throw real dice.
 */
die?: DieWanted, result: GameResult | null,
/**
 * Whether a mistake in the rules has stopped the game.
 */
stopped: boolean, };

type ScoreView = { side: string,
/**
 * Its points so far, with those that would be due if the game ended now. It is exact, as "21/2".
 */
total: string, sources: Array<SourceView>,
/**
 * Its grade, if the game ended now.
 */
grade: string | null, };

type SeatEntry = { name: string, title: string,
/**
 * The title of a seat with no side of its own. It goes by a side only if a bot is given one.
 */
seat: string | null, bots: Array<BotEntry>, };

type SeatState = { name: string, title: string, bot: boolean, };

type ShapeView = { "polygon": Array<[number, number]> } | { "line": Array<[number, number]> } | { "circle": { centre: [number, number], radius: number, } };

/**
 * A variable or a side's field that would change, in words.
 */
type Shift = { name: string, from: string, to: string, };

type SideStyle = { side: string, colour: string,
/**
 * Markup like that of [`Board::faces`].
 */
face: string, };

type SideView = { name: string, title: string, player: string,
/**
 * What it is `drawn as`, if the scenario says.
 */
colour?: string,
/**
 * The points that this reader knows of.
 */
score: string, fields: { [key: string]: JsonValue },
/**
 * The fields that a player is shown.
 */
card?: Array<Fact>, };

type SourceView = { title: string,
/**
 * Exact, as "21/2".
 */
points: string,
/**
 * They are given only as the game ends.
 */
is_due: boolean, };

type StandingAnswer = { question: string,
/**
 * With none, it is whichever answer is listed first.
 */
choice: Choice | null, label: string, until: Until, };

type StandingPass = { action: string, until: Until, };

type Style = "plain" | "item" | "example";

type Subject = "victory" | "setup" | "turn" | "orders" | "section" | "special" | "forces" | "terrain" | "cards" | "tables" | "options";

/**
 * The first cell of each row is its heading.
 */
type Tabulation = { headings: Array<string>, rows: Array<Array<string>>,
/**
 * How to read it.
 */
note: string, };

/**
 * A field or a variable.
 */
type Term = {
/**
 * Its key in a view.
 */
name: string, owner: Owner, title: string, doc: string,
/**
 * Where its values are names: how each reads.
 */
values: Record<string, string>, };

type TimerView = { title: string,
/**
 * It runs out as this turn ends.
 */
due: number, };

type Tone = "turn" | "phase" | "order" | "dice" | "effect" | "story" | "points" | "end";

type TrackView = { title: string, value: number, low: number, high: number, };

type UnitView = { handle: number, name: string,
/**
 * What it is, or what it is masked as.
 */
kind: string | null, side: string | null,
/**
 * Its kind in words, and what that is `drawn as`.
 */
title: string | null, look: string | null, picture?: PictureView,
/**
 * If it is drawn as a square counter.
 */
counter?: CounterView,
/**
 * Its cell on a grid.
 */
place: string | null, base: BaseView | null, visibility: Visibility, fields: { [key: string]: JsonValue },
/**
 * The fields that a player is shown.
 */
card?: Array<Fact>,
/**
 * Such as "wanted" or "alarmed".
 */
states?: Array<string>,
/**
 * The handle of the unit that it follows, such as its banner.
 */
leader?: number, };

type Until = "turn_end" | "game_end";

type View = { turn: number, phase: string | null, progress: ProgressView, variables: { [key: string]: JsonValue },
/**
 * The variables that a player is shown.
 */
card?: Array<Fact>, sides: Array<SideView>, map: MapView | null,
/**
 * By rising handle.
 */
units: Array<UnitView>, routes?: Array<RouteView>, piles?: Array<PileView>,
/**
 * Only this reader's own. Nobody is told that another seat is being asked.
 */
decision: Decision | null, };

/**
 * What a unit's owner believes that others see. A reveal to only some sides leaves it alone.
 */
type Visibility = "public" | "masked" | "hidden";

type WaitingQuestion = {
/**
 * What a standing answer calls it.
 */
text: string,
/**
 * The words of the rule that asks it.
 */
doc: string,
/**
 * The standing answer, if it waits to be sent: not waiting could tell another player a secret.
 */
held: Choice | null, };

/**
 * Where a unit would be.
 */
type Walk = { unit: number, to: JsonValue, };
