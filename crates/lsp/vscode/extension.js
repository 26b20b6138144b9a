"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** The last restart asked for. Each waits for the one before, so only one server ever runs. */
let restarting = Promise.resolve();

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const outputChannel = vscode.window.createOutputChannel("scn");
  const restart = () => (restarting = restarting.then(stop).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("scn.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("scn.path")) restart();
    }),
  );
  return restart();
}

/** @param {vscode.OutputChannel} outputChannel */
async function start(outputChannel) {
  const command = vscode.workspace.getConfiguration("scn").get("path", "") || "scn";
  const documentSelector = ["file", "untitled"].map((scheme) => ({ language: "scn", scheme }));
  const starting = new LanguageClient(
    "scn",
    { command, args: ["lsp"] },
    { documentSelector, outputChannel },
  );
  try {
    await starting.start();
    client = starting;
  } catch {
    offerSettings(`"${command} lsp" did not start. Install scn, or say where it is in scn.path.`);
  }
}

/** @param {string} message */
async function offerSettings(message) {
  if (await vscode.window.showErrorMessage(message, "Open settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "scn.path");
  }
}

async function stop() {
  const stopping = client;
  client = undefined;
  // A server that has died already cannot be stopped, and need not be.
  await stopping?.dispose().catch(() => {});
}

function deactivate() {
  return restarting.then(stop);
}

module.exports = { activate, deactivate };
