// Starts `cascade lsp`. All that is known of the language, but for its colours, is in the server.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start(fileEvents) {
  const command = vscode.workspace.getConfiguration("cascade").get("path");
  client = new LanguageClient(
    "cascade",
    "Cascade",
    // Not the open folder, where Windows would look first for the program.
    { command, args: ["lsp"], options: { cwd: __dirname } },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "casc" })),
      synchronize: { fileEvents },
    },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Could not run “${command} lsp”. Install Cascade, or set cascade.path to its full path.`);
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = async (context) => {
  // An included file may change without being open.
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.casc");
  const restart = async (change) => {
    if (!change.affectsConfiguration("cascade.path")) return;
    await stop();
    await start(fileEvents);
  };
  context.subscriptions.push(fileEvents, vscode.workspace.onDidChangeConfiguration(restart));
  await start(fileEvents);
};

exports.deactivate = stop;
