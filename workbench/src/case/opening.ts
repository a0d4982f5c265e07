// Opening a case, and what becomes of files that are dropped on the page or chosen.
import { batch, computed, signal } from "@preact/signals";
import { base64Of } from "../bytes";
import type { Arrival, CaseFile, Choice, Network, Party, Upload, Verification } from "../python/protocol";
import { explained, quick, Refusal, Stopped, thorough } from "../python/python";
import { beginDraft, wouldBeLost } from "./drafts";
import { allFilled } from "./filling";
import { AS_WRITTEN, choice, files, notice, sought, tab } from "./state";
import { addFiles, replaceFiles } from "./text";

const LARGEST_UPLOAD = 100_000_000;
export const OPEN_CASE = "the open case";

/** With the files that were opened from it, to tell when they have been changed since. */
export const verification = signal<(Verification & { name: string }) | null>(null);
export const comparison = signal<{ earlier: Party; later: Party } | null>(null);
/** One that is waiting to be told which node holds the hypotheses. */
export const network = signal<Network | null>(null);
/** The reading of files that is under way. A later one takes its place, and so does any case that is opened. */
const reading = signal<symbol | null>(null);
export const isOpening = computed(() => reading.value !== null);

type Ask = typeof thorough.ask;

/** False if the user would rather keep the case that is open. */
export function openCase(opened: CaseFile[], how: Choice = AS_WRITTEN, draftKey?: string): boolean {
  const question = "The open case has changes that are neither saved nor kept. Close it all the same?";
  if (files.peek().length && wouldBeLost() && !confirm(question)) return false;
  batch(() => {
    beginDraft(opened, draftKey);
    replaceFiles(opened);
    choice.value = how;
    verification.value = comparison.value = reading.value = sought.value = null;
    notice.value = "";
  });
  for (const python of [quick, thorough]) if (python.isSlow.peek()) python.stop();
  return true;
}

export function newCase() {
  if (openCase([{ name: "case.casc", text: 'case "A new case"\n' }])) tab.value = "Forms";
}

async function uploaded(file: File): Promise<Upload> {
  if (file.size > LARGEST_UPLOAD) throw new Refusal(`${file.name} is too large to be opened here.`);
  try {
    return { name: file.name, stored: await base64Of(file) };
  } catch {
    throw new Refusal(`${file.name} could not be read. If it is a folder, open the files in it.`);
  }
}

/** The older file first, since a browser does not tell the order in which they were picked. */
async function sorted(ask: Ask, chosen: File[], present: CaseFile[]): Promise<Arrival[]> {
  const dropped = await Promise.all(chosen.map(uploaded));
  const arrivals = await ask("sort", { dropped, files: present });
  const time = ({ name }: Arrival) => chosen.find((file) => file.name === name)?.lastModified ?? 0;
  return arrivals.sort((one, other) => time(one) - time(other));
}

const isParty = (arrival?: Arrival): arrival is Party =>
  arrival?.kind === "case" || arrival?.kind === "report";

/** `work` gets no further than its next `ask`, once something else has been opened. */
async function opening(work: (ask: Ask) => Promise<void>) {
  // What is being typed belongs to the case that is open now.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const own = Symbol();
  batch(() => {
    reading.value = own;
    // What was found of earlier files would seem to be said of these.
    verification.value = comparison.value = network.value = null;
  });
  if (thorough.isSlow.peek()) thorough.stop();
  const ask: Ask = async (name, given) => {
    const reply = await thorough.ask(name, given);
    if (reading.peek() !== own) throw new Stopped();
    return reply;
  };
  try {
    await allFilled();
    await work(ask);
  } catch (error) {
    if (reading.peek() === own)
      notice.value = `${explained(error)} The case below is the one that was already open.`;
  } finally {
    if (reading.peek() === own) reading.value = null;
  }
}

export function receive(chosen: File[]) {
  return opening(async (ask) => {
    const [first, second] = await sorted(ask, chosen, files.peek());
    if (isParty(first) && isParty(second)) compare(first, second);
    else if (first?.kind === "report") await examine(ask, first);
    else if (first?.kind === "network") network.value = first;
    else if (first?.kind === "includes") addFiles(first.files);
    else if (first && openCase(first.files) && tab.value === "Cross-examine") tab.value = "Forms";
  });
}

export function compareWithOpenCase(chosen: File[]) {
  return opening(async (ask) => {
    const [earlier, ...others] = await sorted(ask, chosen, []);
    if (!isParty(earlier) || others.length) throw new Refusal("Choose one case, or one report in HTML.");
    const { version, settings, at } = choice.peek();
    compare(earlier, {
      kind: "case",
      name: OPEN_CASE,
      files: files.peek(),
      changes: { version, settings, at },
    });
  });
}

function compare(earlier: Party, later: Party) {
  batch(() => {
    comparison.value = { earlier, later };
    notice.value = "";
    tab.value = "Cross-examine";
  });
}

async function examine(ask: Ask, { name, stored }: Upload) {
  const found = await ask("verify", { name, stored });
  if (!openCase(found.files, { ...AS_WRITTEN, ...found.changes })) return;
  batch(() => {
    verification.value = { ...found, name };
    tab.value = "Cross-examine";
  });
}

export function importNetwork({ name, stored }: Network, node: string) {
  return opening(async (ask) => {
    const found = await ask("convert", { name, stored, node });
    if (!openCase(found.files)) return;
    tab.value = "Forms";
    notice.value = [`Imported ${name}.`, ...found.warnings.map((warning) => `Note: ${warning}.`)].join(" ");
  });
}

export function chooseFiles(then: (chosen: File[]) => void) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => input.files?.length && then([...input.files]);
  input.click();
}
