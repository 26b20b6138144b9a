// What the page makes of all that the server sends, whose types are in protocol.d.ts.

type Value = JsonValue;
type Fields = UnitView["fields"];
/** A spot in the picture, in its own pixels. */
type Xy = [number, number];
type OfferedPick = Extract<NextPick, { pick: unknown }>["pick"];

/** A view and its picture: the game now, or at a moment of a replay. */
type Position = View & Board;
/** An event holds the keys that have changed. */
type Current = Position & Omit<Scene, "view"> & LinkState;
type Update = Partial<Current & MessageUpdate & { log: LogUpdate; pictures: string }>;
/** The page keeps the log and the messages from the updates to them. */
type Game = Current & { lines: LogLine[]; messages: Message[] };
