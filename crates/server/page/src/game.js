// Starts the game page.

import { paintBaize } from "./baize.js";
import { connect } from "./connection.js";
import { listenToScrolling, paintCues } from "./cues.js";
import { paintBriefing } from "./dialogs.js";
import { paintHeader } from "./header.js";
import { listenToKeys } from "./keys.js";
import { paintLog, paintNews } from "./log.js";
import { paintMarks } from "./marks.js";
import { paintOrders } from "./orders.js";
import { paintPiles } from "./piles.js";
import { listenToPointer, paintPointer } from "./pointer.js";
import { paintReplay } from "./replay.js";
import { paintStage } from "./stage.js";
import { paintWith } from "./state.js";
import { listenToSheet, paintTabs } from "./tabs.js";
import { paintBoard } from "./tokens.js";

paintWith(
  paintHeader,
  paintBaize,
  paintReplay,
  paintBoard,
  paintPointer,
  paintMarks,
  paintOrders,
  paintPiles,
  paintTabs,
  paintLog,
  paintNews,
  paintStage,
  paintBriefing,
  paintCues,
);
listenToPointer();
listenToKeys();
listenToSheet();
listenToScrolling();
connect();
