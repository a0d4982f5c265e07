import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { isOpening, network, receive } from "../case/opening";
import { title } from "../case/results";
import { caseNumber, isOnTrial, notice, TABS, tab } from "../case/state";
import { travel } from "../case/text";
import { CrossExamine } from "./CrossExamine";
import { FormsPane } from "./FormsPane";
import { NetworkDialog } from "./NetworkDialog";
import { ReportPane } from "./ReportPane";
import { ResultStrip, Results } from "./Results";
import { TextPane } from "./TextPane";
import { save, Toolbar } from "./Toolbar";
import { WhatIf } from "./WhatIf";

const PANES = {
  Forms: FormsPane,
  Text: TextPane,
  "What if": WhatIf,
  Report: ReportPane,
  "Cross-examine": CrossExamine,
};

function Tabs() {
  function move(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const next = (TABS.indexOf(tab.value) + step + TABS.length) % TABS.length;
    tab.value = TABS[next] ?? tab.value;
    document.getElementById(`tab-${next}`)?.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label="Ways of working on the case" onKeyDown={move}>
      {TABS.map((name, index) => (
        <button
          key={name}
          type="button"
          role="tab"
          id={`tab-${index}`}
          aria-selected={tab.value === name}
          aria-controls="pane"
          tabIndex={tab.value === name ? 0 : -1}
          class={name === "What if" && isOnTrial.value ? "on-trial" : ""}
          onClick={() => {
            tab.value = name;
          }}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

function onKey(event: KeyboardEvent) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  // These fields are not yet part of the case, so they keep the browser's own undo.
  const isApart =
    event.target instanceof Element && event.target.closest("dialog, .cm-search, .dial, .pending");
  if (key === "s") void save();
  else if (key === "z" && !isApart) travel(event.shiftKey ? "redo" : "undo");
  else if (key === "y" && !isApart) travel("redo");
  else return;
  event.preventDefault();
}

function useDrops() {
  const isOver = useSignal(false);
  useEffect(() => {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      isOver.value = true;
    });
    addEventListener("dragleave", (event) => {
      if (!event.relatedTarget) isOver.value = false;
    });
    addEventListener("drop", (event) => {
      isOver.value = false;
      if (!hasFiles(event)) return;
      event.preventDefault();
      void receive([...(event.dataTransfer?.files ?? [])]);
    });
    addEventListener("keydown", onKey);
  }, [isOver]);
  return isOver;
}

export function Workbench() {
  const [Pane, isOver] = [PANES[tab.value], useDrops()];
  useSignalEffect(() => {
    document.title = `${title.value} · Cascade workbench`;
  });
  return (
    <>
      <Toolbar />
      <main>
        <div class="notices" role="status">
          {isOpening.value && <p class="notice">Reading…</p>}
          {notice.value && !isOpening.value && (
            <p class="notice">
              <span>{notice.value}</span>
              <button
                type="button"
                class="quiet"
                onClick={() => {
                  notice.value = "";
                }}
              >
                Dismiss
              </button>
            </p>
          )}
        </div>
        <ResultStrip />
        <div class="work" inert={isOpening.value}>
          <Tabs />
          <div id="pane" role="tabpanel" aria-labelledby={`tab-${TABS.indexOf(tab.value)}`}>
            <Pane key={caseNumber.value} />
          </div>
        </div>
        <Results />
      </main>
      {network.value && <NetworkDialog network={network.value} />}
      {isOver.value && <p class="drop">Drop a case, a report or a network. Drop two to compare them.</p>}
    </>
  );
}
